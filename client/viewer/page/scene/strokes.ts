// Line segments of a fixed width in pixels, drawn afresh at each frame.
import { type Color, type InterleavedBufferAttribute, type Vector3 } from "three";
import { LineMaterial } from "three/addons/lines/LineMaterial.js";
import { LineSegments2 } from "three/addons/lines/LineSegments2.js";
import { LineSegmentsGeometry } from "three/addons/lines/LineSegmentsGeometry.js";

export class Strokes extends LineSegments2 {
  private readonly ends: Float32Array;
  private readonly colours: Float32Array;

  /** Segments beyond `most` are left out. */
  constructor(width: number, most: number) {
    super(new LineSegmentsGeometry(), new LineMaterial({ linewidth: width, vertexColors: true }));
    this.ends = new Float32Array(6 * most);
    this.colours = new Float32Array(6 * most);
    this.geometry.setPositions(this.ends).setColors(this.colours);
    this.frustumCulled = false;
    this.begin();
  }

  begin(): void {
    this.geometry.instanceCount = 0;
    for (const name of ["instanceStart", "instanceColorStart"]) {
      (this.geometry.getAttribute(name) as InterleavedBufferAttribute).data.needsUpdate = true;
    }
  }

  put(from: Vector3, to: Vector3, colour: Color): void {
    const offset = 6 * this.geometry.instanceCount;
    if (offset === this.ends.length) return;
    from.toArray(this.ends, offset);
    to.toArray(this.ends, offset + 3);
    colour.toArray(this.colours, offset);
    colour.toArray(this.colours, offset + 3);
    this.geometry.instanceCount++;
  }
}
