// The arena's scenery, which has no part in the game.
import * as THREE from "three";
import { ARENA_RADIUS } from "./rules.js";

const NIGHT = 0x141a2e;

export function createStage(): THREE.Scene {
  const scene = new THREE.Scene();
  scene.background = new THREE.Color(NIGHT);
  scene.fog = new THREE.Fog(NIGHT, 9, 24);

  const sun = new THREE.DirectionalLight(0xffe2bd, 3);
  sun.position.set(7, 10, 6);
  sun.castShadow = true;
  sun.shadow.mapSize.setScalar(2048);
  sun.shadow.normalBias = 0.03;
  Object.assign(sun.shadow.camera, { left: -11, right: 11, top: 11, bottom: -11 });
  scene.add(sun, new THREE.HemisphereLight(0xa9c1ff, 0x3a3350, 1.6));

  const add = (geometry: THREE.BufferGeometry, material: THREE.Material): void => {
    const mesh = new THREE.Mesh(geometry, material);
    mesh.receiveShadow = true;
    scene.add(mesh);
  };
  const stone = (color: number): THREE.Material =>
    new THREE.MeshLambertMaterial({ color, flatShading: true });
  const glow = new THREE.MeshBasicMaterial({ color: 0xffb454 });
  const edge = ARENA_RADIUS + 1;
  add(new THREE.CircleGeometry(40).rotateX(-Math.PI / 2).translate(0, -0.2, 0), stone(0x1d2440));
  add(new THREE.CylinderGeometry(edge, edge + 0.2, 0.2, 64).translate(0, -0.1, 0), stone(0x465070));
  add(new THREE.TorusGeometry(edge, 0.03, 4, 96).rotateX(Math.PI / 2), glow);
  scene.add(new THREE.PolarGridHelper(edge, 12, 4, 96, 0x737fa8, 0x737fa8).translateY(0.005));
  // Only on the far side, where they hide no one.
  for (let i = -4; i <= 4; ++i) {
    const [x, z] = [(edge + 1) * Math.sin(i * 0.4), -(edge + 1) * Math.cos(i * 0.4)];
    add(new THREE.CylinderGeometry(0.25, 0.4, 2.4, 6).translate(x, 1, z), stone(0x465070));
    add(new THREE.OctahedronGeometry(0.18).translate(x, 2.5, z), glow);
  }
  return scene;
}
