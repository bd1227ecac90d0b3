// Small asset files, made here so that the tests need no others.

// One pixel of pure magenta.
export const MAGENTA_PNG = Buffer.from(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAIAAACQd1PeAAAADElEQVR4nGP4z/AfAAQAAf8iCjrwAAAAAElFTkSuQmCC",
  "base64",
);
export const MAGENTA_TGA = Buffer.from([
  0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2, 0, 1, 0, 24, 0, 255, 0, 255, 255, 0, 255,
]);

const SQUARE = [0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0];
const MAGENTA = { pbrMetallicRoughness: { baseColorFactor: [1, 0, 1, 1], metallicFactor: 0 } };

/** A glTF file with an accessor for each `[type, floats]`. Its buffer is inside it, or at `uri`. */
function gltf(members, arrays, uri) {
  const bytes = Buffer.from(new Float32Array(arrays.flatMap(([, floats]) => floats)).buffer);
  let end = 0;
  const accessors = arrays.map(([type, { length }]) => {
    const count = length / (type === "SCALAR" ? 1 : Number(type.at(-1)));
    return {
      bufferView: 0,
      byteOffset: (end += 4 * length) - 4 * length,
      componentType: 5126,
      count,
      type,
    };
  });
  const buffer = {
    byteLength: end,
    uri: uri ?? `data:application/octet-stream;base64,${bytes.toString("base64")}`,
  };
  const whole = {
    asset: { version: "2.0" },
    ...members,
    accessors,
    bufferViews: [{ buffer: 0, byteLength: end }],
    buffers: [buffer],
  };
  return { text: JSON.stringify(whole), bytes };
}

/** A textured square on one joint, with no clip. */
export function banner(image) {
  const members = {
    nodes: [
      { name: "pole", children: [1] },
      { name: "cloth", mesh: 0 },
    ],
    skins: [{ joints: [0] }],
    meshes: [
      { primitives: [{ mode: 5, material: 0, attributes: { POSITION: 0, TEXCOORD_0: 1 } }] },
    ],
    materials: [{ pbrMetallicRoughness: { baseColorTexture: { index: 0 }, metallicFactor: 0 } }],
    textures: [{ source: 0 }],
    images: [{ uri: image }],
  };
  return gltf(members, [
    ["VEC3", SQUARE],
    ["VEC2", Array(8).fill(0.5)],
  ]).text;
}

/** A grey shield and a magenta sword on one joint. Each clip lasts `seconds`; the buffer is keys.bin. */
export function armoury(clips, seconds) {
  const mesh = (material) => ({ primitives: [{ mode: 5, material, attributes: { POSITION: 0 } }] });
  const members = {
    nodes: [
      { name: "hand", children: [1, 2] },
      { name: "sword", mesh: 0 },
      { name: "shield", mesh: 1, translation: [-1, 0, 0] },
    ],
    skins: [{ joints: [0] }],
    meshes: [mesh(0), mesh(undefined)],
    materials: [MAGENTA],
    animations: clips.map((name) => ({
      name,
      samplers: [{ input: 1, output: 2 }],
      channels: [{ sampler: 0, target: { node: 0, path: "translation" } }],
    })),
  };
  return gltf(
    members,
    [
      ["VEC3", SQUARE],
      ["SCALAR", [0, seconds]],
      ["VEC3", [0, 0, 0, 0, 0.1, 0]],
    ],
    "keys.bin",
  );
}

/** A humanoid in a T-pose, as glTF nodes and a VRM map of them. */
function humanoid(prefix, size) {
  const bones = [
    ["hips", -1, [0, 1, 0]],
    ["spine", 0, [0, 0.2, 0]],
    ["head", 1, [0, 0.4, 0]],
  ];
  for (const [side, x] of [
    ["left", 1],
    ["right", -1],
  ]) {
    const chain = (parent, parts) =>
      parts.forEach(([part, offset], i) =>
        bones.push([side + part, i === 0 ? parent : bones.length - 1, offset]),
      );
    chain(1, [
      ["UpperArm", [0.2 * x, 0.25, 0]],
      ["LowerArm", [0.3 * x, 0, 0]],
      ["Hand", [0.25 * x, 0, 0]],
    ]);
    chain(0, [
      ["UpperLeg", [0.1 * x, -0.05, 0]],
      ["LowerLeg", [0, -0.45, 0.01]],
      ["Foot", [0, -0.42, -0.01]],
      ["Toes", [0, -0.06, 0.14]],
    ]);
  }
  const nodes = bones.map(([, , offset], i) => ({
    name: `${prefix}${i}`,
    translation: offset.map((part) => part * size),
    children: bones.flatMap(([, parent], child) => (parent === i ? child : [])),
  }));
  return { nodes, humanBones: Object.fromEntries(bones.map(([role], node) => [role, { node }])) };
}

/** A VRM avatar whose face is a magenta square, which the expression `happy` makes thrice as wide. */
export function avatar() {
  const { nodes, humanBones } = humanoid("body", 1);
  const face = nodes.push({ name: "face", mesh: 0, translation: [0, 0, 0.2] }) - 1;
  nodes[2].children.push(face);
  // A grey staff gives the meshes the body's height.
  nodes[0].children.push(
    nodes.push({ name: "staff", mesh: 1, translation: [0, -1, -0.3], scale: [0.1, 7, 1] }) - 1,
  );
  const expressions = {
    preset: { happy: { morphTargetBinds: [{ node: face, index: 0, weight: 1 }] } },
  };
  const members = {
    nodes,
    meshes: [
      {
        primitives: [
          { mode: 5, material: 0, attributes: { POSITION: 0 }, targets: [{ POSITION: 1 }] },
        ],
      },
      { primitives: [{ mode: 5, attributes: { POSITION: 0 } }] },
    ],
    materials: [MAGENTA],
    extensions: { VRMC_vrm: { specVersion: "1.0", humanoid: { humanBones }, expressions } },
  };
  return gltf(members, [
    ["VEC3", SQUARE.map((part) => part / 4)],
    ["VEC3", [-0.25, 0, 0, 0.25, 0, 0, -0.25, 0, 0, 0.25, 0, 0]],
  ]).text;
}

/** A VRM animation of 2 s for a smaller body. In its second half the left leg rises, and `happy` does. */
export function kick() {
  const { nodes, humanBones } = humanoid("actor", 0.8);
  const happy = nodes.push({ name: "happy" }) - 1;
  const members = {
    nodes,
    animations: [
      {
        name: "kick",
        samplers: [
          { input: 0, output: 1 },
          { input: 0, output: 2 },
        ],
        channels: [
          { sampler: 0, target: { node: humanBones.leftUpperLeg.node, path: "rotation" } },
          { sampler: 1, target: { node: happy, path: "translation" } },
        ],
      },
    ],
    extensions: {
      VRMC_vrm_animation: {
        specVersion: "1.0",
        humanoid: { humanBones },
        expressions: { preset: { happy: { node: happy } } },
      },
    },
  };
  return gltf(members, [
    ["SCALAR", [0, 1, 2]],
    ["VEC4", [0, 0, 0, 1, 0, 0, 0, 1, -0.6, 0, 0, 0.8]],
    ["VEC3", [0, 0, 0, 0, 0, 0, 1, 0, 0]],
  ]).text;
}

/** An FBX square of a metre, whose texture is at that path. */
export function fbxBanner(image) {
  return `FBXHeaderExtension: {
FBXVersion: 7400
}
Objects: {
Model: 1, "Model::cloth", "Mesh" {
}
Geometry: 2, "Geometry::", "Mesh" {
Vertices: *12 {
a: 0,0,0,100,0,0,100,100,0,0,100,0
}
PolygonVertexIndex: *4 {
a: 0,1,2,-4
}
LayerElementUV: 0 {
MappingInformationType: "ByPolygonVertex"
ReferenceInformationType: "Direct"
UV: *8 {
a: 0,0,1,0,1,1,0,1
}
}
}
Material: 3, "Material::dye", "" {
}
Texture: 4, "Texture::dye", "" {
RelativeFilename: "${image}"
}
}
Connections: {
C: "OO",1,0
C: "OO",2,1
C: "OO",3,1
C: "OP",4,3, "DiffuseColor"
}
`;
}

/** A BVH file of a root and one joint, `size` units long, that slides along X. */
export function stickFigure(size, joint = "tip") {
  return `HIERARCHY
ROOT base
{
  OFFSET 0 0 0
  CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
  JOINT ${joint}
  {
    OFFSET 0 ${size} 0
    CHANNELS 3 Zrotation Xrotation Yrotation
    End Site
    {
      OFFSET 0 ${size} 0
    }
  }
}
MOTION
Frames: 2
Frame Time: 10
0 0 0 0 0 0 0 0 0
${size} 0 0 0 0 0 0 0 0
`;
}
