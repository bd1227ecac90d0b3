// An asset's meshes, worn by any number of characters.
import {
  type Box3,
  BufferAttribute,
  Group,
  InstancedBufferGeometry,
  Matrix4,
  Mesh,
  type MeshStandardMaterial,
  RepeatWrapping,
  SRGBColorSpace,
  Sphere,
  Texture,
  Vector3,
} from "three";
import { TGALoader } from "three/addons/loaders/TGALoader.js";
import type { Graph } from "../model/graph";
import { type Character, MATRIX_FLOATS, readMatrix } from "../model/poses";
import { type Skin, type SkinMesh, floats, fromBase64 } from "../protocol";
import { Morphs } from "./morphs";
import {
  TEXTURE_WIDTH,
  shadowMaterial,
  skinUniforms,
  surfaceMaterial,
  texelsFor,
} from "./skin_material";

/** Characters beyond these are drawn as skeletons. */
const MOST_TRIANGLES = 4_000_000;
const MOST_PALETTE_ROWS = 2048;
const NOT_PAINTED = -1;

const integers = (text: string): Uint32Array => new Uint32Array(fromBase64(text));

/** Browsers do not read TGA, which FBX files often name. */
function decodeTga(bytes: ArrayBuffer): Promise<ImageBitmap> {
  const { data, width, height } = new TGALoader().parse(bytes) as unknown as {
    data: Uint8Array;
    width: number;
    height: number;
  };
  return createImageBitmap(new ImageData(new Uint8ClampedArray(data), width, height), {
    premultiplyAlpha: "none",
  });
}

async function decodeImage(file: string): Promise<Texture | null> {
  const bytes = fromBase64(file);
  const image = await createImageBitmap(new Blob([bytes]), { premultiplyAlpha: "none" })
    .catch(() => decodeTga(bytes))
    .catch(() => null);
  if (!image) return null;
  const texture = new Texture(image);
  texture.wrapS = texture.wrapT = RepeatWrapping;
  return Object.assign(texture, { flipY: false, colorSpace: SRGBColorSpace, needsUpdate: true });
}

export class SkinView extends Group {
  /** The names of the meshes whose textures are missing or cannot be decoded. */
  readonly untextured: Promise<string[]>;
  triangles = 0;

  /** Meshes that bind a bone alike share a joint. */
  private readonly joints: { bone: string; bind: Matrix4 }[] = [];
  private readonly jointNumbers = new Map<string, number>();
  private readonly parts: Mesh<InstancedBufferGeometry, MeshStandardMaterial>[];
  private readonly uniforms = skinUniforms();
  private readonly morphs = new Morphs(this.uniforms);
  private readonly bindings = new WeakMap<Graph, number[] | null>();

  constructor(private readonly skin: Skin) {
    super();
    const shadow = shadowMaterial(this.uniforms);
    this.parts = skin.meshes.map((mesh) => {
      const part = new Mesh(this.geometryOf(mesh), surfaceMaterial(mesh, this.uniforms));
      this.add(part);
      return Object.assign(part, {
        name: mesh.name,
        frustumCulled: false,
        castShadow: true,
        customDepthMaterial: shadow,
      });
    });
    this.uniforms.jointCount.value = this.joints.length;
    this.morphs.finish();
    this.untextured = this.loadTextures();
  }

  /** How many characters it draws at most. */
  get capacity(): number {
    const byPalette = (MOST_PALETTE_ROWS * TEXTURE_WIDTH) / 4 / this.joints.length;
    return Math.ceil(Math.min(MOST_TRIANGLES / this.triangles, byPalette - 1));
  }

  /** Whether the graph's rig has every bone that the meshes follow. */
  fits(graph: Graph): boolean {
    return this.triangles > 0 && this.bonesIn(graph) !== null;
  }

  isOfRig(graph: Graph): boolean {
    return JSON.stringify(graph.bones) === JSON.stringify(this.skin.bones);
  }

  hide(names: Set<string>): void {
    for (const part of this.parts) part.visible = !names.has(part.name);
  }

  /** `weights` colours the first character by bone. */
  wear(characters: Character[], weights?: number[]): void {
    const texels = texelsFor(this.uniforms.palette, characters.length * this.joints.length * 4);
    characters.forEach((character, instance) => {
      this.eachJoint(character, (matrix, joint, bone) => {
        const offset = 16 * (instance * this.joints.length + joint);
        matrix.toArray(texels, offset);
        texels[offset + 3] = (instance === 0 ? weights?.[bone] : undefined) ?? NOT_PAINTED;
      });
    });
    this.morphs.weigh(characters);
    this.visible = characters.length > 0;
    for (const part of this.parts) part.geometry.instanceCount = characters.length;
  }

  /** Grows the box around the posed meshes, taking each vertex to follow its heaviest joint. */
  enclose(character: Character, box: Box3): void {
    const matrices: Matrix4[] = [];
    this.eachJoint(character, (matrix) => matrices.push(matrix.clone()));
    const point = new Vector3();
    for (const { geometry } of this.parts.filter(({ visible }) => visible)) {
      const positions = geometry.getAttribute("position");
      const joints = geometry.getAttribute("joints");
      for (let i = 0; i < positions.count; i += Math.ceil(positions.count / 2000)) {
        const matrix = matrices[joints.getX(i)];
        if (matrix) box.expandByPoint(point.fromBufferAttribute(positions, i).applyMatrix4(matrix));
      }
    }
  }

  release(): void {
    this.removeFromParent();
    const { palette, morphOffsets, morphWeights } = this.uniforms;
    for (const { value } of [palette, morphOffsets, morphWeights]) value.dispose();
    for (const { geometry, material } of this.parts) {
      geometry.dispose();
      material.map?.dispose();
      material.dispose();
    }
  }

  private bonesIn(graph: Graph): number[] | null {
    if (!this.bindings.has(graph)) {
      const bones = this.joints.map(({ bone }) => graph.findBone(bone) ?? -1);
      this.bindings.set(graph, bones.includes(-1) ? null : bones);
    }
    return this.bindings.get(graph) ?? null;
  }

  private eachJoint(
    { graph, pose }: Character,
    take: (matrix: Matrix4, joint: number, bone: number) => void,
  ): void {
    const bones = this.bonesIn(graph);
    const matrix = new Matrix4();
    this.joints.forEach(({ bind }, joint) => {
      const bone = bones?.[joint] ?? 0;
      take(readMatrix(pose, bone, matrix).multiply(bind), joint, bone);
    });
  }

  private shareJoint(bone: number, bind: Float32Array): number {
    const key = `${bone} ${bind.join()}`;
    const known = this.jointNumbers.get(key);
    if (known !== undefined) return known;
    this.jointNumbers.set(key, this.joints.length);
    const joint = { bone: this.skin.bones[bone] ?? "", bind: readMatrix(bind, 0, new Matrix4()) };
    return this.joints.push(joint) - 1;
  }

  private geometryOf(mesh: SkinMesh): InstancedBufferGeometry {
    const binds = floats(mesh.binds);
    const shared = Array.from(integers(mesh.bones), (bone, i) =>
      this.shareJoint(bone, binds.subarray(i * MATRIX_FLOATS, (i + 1) * MATRIX_FLOATS)),
    );
    const geometry = new InstancedBufferGeometry();
    const attach = (name: string, values: Float32Array, width: number): void => {
      if (values.length > 0) geometry.setAttribute(name, new BufferAttribute(values, width));
    };
    geometry.setAttribute("position", new BufferAttribute(floats(mesh.positions), 3));
    attach(
      "joints",
      Float32Array.from(integers(mesh.joints), (joint) => shared[joint] ?? 0),
      4,
    );
    attach("weights", floats(mesh.weights), 4);
    attach("normal", floats(mesh.normals), 3);
    attach("color", floats(mesh.colours), 3);
    attach("uv", floats(mesh.uvs), 2);
    attach("morphRange", this.morphs.add(mesh, geometry.getAttribute("position").count), 2);
    const corners = integers(mesh.triangles);
    geometry.setIndex(new BufferAttribute(corners, 1));
    if (mesh.normals === "") geometry.computeVertexNormals();
    // It is never culled, and the bind pose's bounds would only misorder it.
    geometry.boundingSphere = new Sphere();
    this.triangles += corners.length / 3;
    return geometry;
  }

  private async loadTextures(): Promise<string[]> {
    const textures = await Promise.all(this.skin.images.map(decodeImage));
    const missing = new Set<string>();
    this.skin.meshes.forEach(({ name, material: { textured, image } }, i) => {
      const material = this.parts[i]?.material;
      if (!textured || !material) return;
      material.map = textures[image ?? -1] ?? null;
      material.needsUpdate = true;
      if (material.map) return;
      material.color.multiplyScalar(0.5);
      missing.add(name);
    });
    return [...missing];
  }
}
