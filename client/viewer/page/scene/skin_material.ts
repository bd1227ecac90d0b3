// Morphs and skins every instance of a mesh on the GPU, from one texture of the engine's matrices. A crowd
// then takes as many draw calls as one character.
import {
  DataTexture,
  DoubleSide,
  FloatType,
  type Material,
  MeshDepthMaterial,
  MeshStandardMaterial,
  RGBAFormat,
} from "three";
import type { SkinMesh } from "../protocol";
import { WEIGHT_RAMP } from "./colours";

export const TEXTURE_WIDTH = 1024;

export interface SkinUniforms {
  /** Four texels a joint: the columns of its matrix, with its mask weight in the first. */
  palette: { value: DataTexture };
  jointCount: { value: number };
  /** A texel for each offset of each vertex: the offset, and its target. */
  morphOffsets: { value: DataTexture };
  /** A texel for each target of each instance. */
  morphWeights: { value: DataTexture };
  morphCount: { value: number };
}

function floatTexture(rows: number): DataTexture {
  const texels = new Float32Array(rows * TEXTURE_WIDTH * 4);
  const texture = new DataTexture(texels, TEXTURE_WIDTH, rows, RGBAFormat, FloatType);
  return Object.assign(texture, { needsUpdate: true });
}

export function skinUniforms(): SkinUniforms {
  const texture = (): { value: DataTexture } => ({ value: floatTexture(1) });
  return {
    palette: texture(),
    jointCount: { value: 0 },
    morphOffsets: texture(),
    morphWeights: texture(),
    morphCount: { value: 0 },
  };
}

/** Makes room for that many texels, and gives their floats to be written. */
export function texelsFor(uniform: { value: DataTexture }, count: number): Float32Array {
  const rows = Math.ceil(count / TEXTURE_WIDTH);
  if (rows > uniform.value.image.height) {
    uniform.value.dispose();
    uniform.value = floatTexture(rows);
  }
  uniform.value.needsUpdate = true;
  return uniform.value.image.data as Float32Array;
}

const VERTEX_HEAD = `
  uniform highp sampler2D palette;
  uniform highp sampler2D morphOffsets;
  uniform highp sampler2D morphWeights;
  uniform int jointCount;
  uniform int morphCount;
  attribute vec4 joints;
  attribute vec4 weights;
  attribute vec2 morphRange;
  varying float painted;
  vec4 texel(highp sampler2D from, int index) {
    return texelFetch(from, ivec2(index % ${TEXTURE_WIDTH}, index / ${TEXTURE_WIDTH}), 0);
  }
  mat4 jointAt(float joint) {
    int at = 4 * (gl_InstanceID * jointCount + int(joint));
    return mat4(texel(palette, at), texel(palette, at + 1), texel(palette, at + 2), texel(palette, at + 3));
  }
  void main() {
    vec3 morphed = position;
    for (int i = 0; i < int(morphRange.y); i++) {
      vec4 offset = texel(morphOffsets, int(morphRange.x) + i);
      morphed += offset.xyz * texel(morphWeights, gl_InstanceID * morphCount + int(offset.w)).x;
    }
    mat4 skin = weights.x * jointAt(joints.x) + weights.y * jointAt(joints.y) +
                weights.z * jointAt(joints.z) + weights.w * jointAt(joints.w);
    painted = skin[0].w;`;

// Cofactors keep a normal on the side that the triangle faces, under any scale or mirror.
const NORMAL = `
  vec3 objectNormal = mat3(cross(skin[1].xyz, skin[2].xyz), cross(skin[2].xyz, skin[0].xyz),
                           cross(skin[0].xyz, skin[1].xyz)) * normal;`;

const POSITION = "vec3 transformed = (skin * vec4(morphed, 1.0)).xyz;";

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

function skinned<Made extends Material>(material: Made, uniforms: SkinUniforms): Made {
  material.onBeforeCompile = (shader): void => {
    Object.assign(shader.uniforms, uniforms, { ramp: { value: WEIGHT_RAMP } });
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

export function shadowMaterial(uniforms: SkinUniforms): MeshDepthMaterial {
  return skinned(new MeshDepthMaterial(), uniforms);
}

export function surfaceMaterial(mesh: SkinMesh, uniforms: SkinUniforms): MeshStandardMaterial {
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
  return skinned(material, uniforms);
}
