// Skins every instance of a mesh on the GPU, from one texture of the engine's matrices. A crowd
// then takes as many draw calls as one character.
import {
  type DataTexture,
  DoubleSide,
  type Material,
  MeshDepthMaterial,
  MeshStandardMaterial,
} from "three";
import type { SkinMesh } from "../protocol";
import { WEIGHT_RAMP } from "./colours";

/** Each joint takes four texels: the columns of its matrix, with its mask weight in the first. */
export const PALETTE_WIDTH = 1024;

export interface Palette {
  palette: { value: DataTexture };
  jointCount: { value: number };
}

const VERTEX_HEAD = `
  uniform highp sampler2D palette;
  uniform int jointCount;
  attribute vec4 joints;
  attribute vec4 weights;
  varying float painted;
  mat4 jointAt(float joint) {
    int first = 4 * (gl_InstanceID * jointCount + int(joint));
    ivec2 at = ivec2(first % ${PALETTE_WIDTH}, first / ${PALETTE_WIDTH});
    return mat4(texelFetch(palette, at, 0), texelFetch(palette, at + ivec2(1, 0), 0),
                texelFetch(palette, at + ivec2(2, 0), 0), texelFetch(palette, at + ivec2(3, 0), 0));
  }
  void main() {
    mat4 skin = weights.x * jointAt(joints.x) + weights.y * jointAt(joints.y) +
                weights.z * jointAt(joints.z) + weights.w * jointAt(joints.w);
    painted = skin[0].w;`;

// Cofactors keep a normal on the side that the triangle faces, under any scale or mirror.
const NORMAL = `
  vec3 objectNormal = mat3(cross(skin[1].xyz, skin[2].xyz), cross(skin[2].xyz, skin[0].xyz),
                           cross(skin[0].xyz, skin[1].xyz)) * normal;`;

const POSITION = "vec3 transformed = (skin * vec4(position, 1.0)).xyz;";

const FRAGMENT_HEAD = `
  uniform vec3 ramp[${WEIGHT_RAMP.length}];
  varying float painted;
  void main() {`;

const PAINT = `
  #include <metalnessmap_fragment>
  if (painted > -0.5) {
    float place = clamp(painted, 0.0, 0.999) * ${WEIGHT_RAMP.length - 1}.0;
    diffuseColor.rgb = 0.5 * mix(ramp[int(place)], ramp[int(place) + 1], fract(place));
    metalnessFactor = 0.0;
    roughnessFactor = 0.8;
  }`;

function skinned<Made extends Material>(material: Made, palette: Palette): Made {
  material.onBeforeCompile = (shader): void => {
    Object.assign(shader.uniforms, palette, { ramp: { value: WEIGHT_RAMP } });
    shader.vertexShader = shader.vertexShader
      .replace("void main() {", VERTEX_HEAD)
      .replace("#include <beginnormal_vertex>", NORMAL)
      .replace("#include <begin_vertex>", POSITION);
    shader.fragmentShader = shader.fragmentShader
      .replace("void main() {", FRAGMENT_HEAD)
      .replace("#include <metalnessmap_fragment>", PAINT);
  };
  return material;
}

export function shadowMaterial(palette: Palette): MeshDepthMaterial {
  return skinned(new MeshDepthMaterial(), palette);
}

export function surfaceMaterial(mesh: SkinMesh, palette: Palette): MeshStandardMaterial {
  const { colour, metallic, roughness, blended, alpha_cutoff: alphaTest } = mesh.material;
  const material = new MeshStandardMaterial({
    // With nothing around it to mirror, pure metal would be black.
    metalness: Math.min(metallic, 0.5),
    roughness: Math.max(roughness, 0.25),
    transparent: blended,
    opacity: colour[3],
    alphaTest: blended ? 0.02 : alphaTest,
    vertexColors: mesh.colours !== "",
    side: DoubleSide,
    forceSinglePass: true,
  });
  material.color.fromArray(colour);
  return skinned(material, palette);
}
