// Hitboxes, placed exactly as the engine reports them: a faint body within an outline.
import {
  BoxGeometry,
  type BufferGeometry,
  CapsuleGeometry,
  type Color,
  EdgesGeometry,
  Group,
  LineBasicMaterial,
  LineSegments,
  Mesh,
  type Object3D,
  Quaternion,
  type Ray,
  Raycaster,
  ShaderMaterial,
  SphereGeometry,
  Vector3,
} from "three";
import type { HitboxShape } from "../messages";

const VERTEX = `
  varying vec3 facing;
  varying vec3 toEye;
  void main() {
    vec4 place = modelViewMatrix * vec4(position, 1.0);
    facing = normalMatrix * normal;
    toEye = -place.xyz;
    gl_Position = projectionMatrix * place;
  }`;

const FRAGMENT = `
  uniform vec3 colour;
  uniform float body;
  uniform float rim;
  varying vec3 facing;
  varying vec3 toEye;
  void main() {
    float edge = 1.0 - abs(dot(normalize(facing), normalize(toEye)));
    gl_FragColor = vec4(colour, body + rim * smoothstep(0.45, 0.85, edge));
    #include <colorspace_fragment>
  }`;

const MOST_SHAPES_KEPT = 2000;

interface Form {
  body: BufferGeometry;
  /** Only a box has edges. A round shape shows its rim. */
  edges?: BufferGeometry;
}

function formOf(shape: HitboxShape): Form {
  if (shape.box) {
    const { x, y, z } = shape.box.half_extents;
    const body = new BoxGeometry(2 * x, 2 * y, 2 * z);
    return { body, edges: new EdgesGeometry(body) };
  }
  if (!shape.capsule) return { body: new SphereGeometry(shape.sphere?.radius, 28, 18) };
  const half = new Vector3().copy(shape.capsule.half_segment);
  const body = new CapsuleGeometry(shape.capsule.radius, 2 * half.length(), 8, 20);
  if (half.length() > 0) {
    body.applyQuaternion(
      new Quaternion().setFromUnitVectors(new Vector3(0, 1, 0), half.normalize()),
    );
  }
  return { body };
}

export class HitboxView extends Group {
  private readonly forms = new Map<string, Form>();
  private readonly round: ShaderMaterial;
  private readonly flat: ShaderMaterial;
  private readonly line: LineBasicMaterial;

  /** `body` and `rim` are opacities. */
  constructor(colour: Color, body: number, rim: number) {
    super();
    const faint = { transparent: true, depthWrite: false };
    const surface = (withRim: number): ShaderMaterial =>
      new ShaderMaterial({
        ...faint,
        vertexShader: VERTEX,
        fragmentShader: FRAGMENT,
        uniforms: { colour: { value: colour }, body: { value: body }, rim: { value: withRim } },
      });
    this.round = surface(rim);
    this.flat = surface(0);
    this.line = new LineBasicMaterial({ ...faint, color: colour, opacity: rim });
  }

  show(shapes: HitboxShape[]): void {
    this.clear();
    if (this.forms.size > MOST_SHAPES_KEPT) this.forgetForms();
    for (const shape of shapes) {
      const key = JSON.stringify([shape.sphere, shape.capsule, shape.box]);
      const form = this.forms.get(key) ?? formOf(shape);
      this.forms.set(key, form);
      this.place(new Mesh(form.body, form.edges ? this.flat : this.round), shape);
      if (form.edges) this.place(new LineSegments(form.edges, this.line), shape);
    }
  }

  /** The name of the first one that the ray meets. */
  firstOn({ origin, direction }: Ray): string | undefined {
    const bodies = this.children.filter((child) => child instanceof Mesh);
    return new Raycaster(origin, direction).intersectObjects(bodies)[0]?.object.name;
  }

  private place(object: Object3D, { hitbox, axes, position }: HitboxShape): void {
    const [x, y, z] = axes;
    object.name = hitbox;
    object.matrixAutoUpdate = false;
    object.matrix.makeBasis(new Vector3().copy(x), new Vector3().copy(y), new Vector3().copy(z));
    object.matrix.setPosition(position.x, position.y, position.z);
    object.matrixWorldNeedsUpdate = true;
    this.add(object);
  }

  private forgetForms(): void {
    for (const { body, edges } of this.forms.values()) {
      body.dispose();
      edges?.dispose();
    }
    this.forms.clear();
  }
}
