// Draws the characters and the shots with three.js.
import type { CharacterId, Graph, History, Hitbox, Vec3 } from "posewire";
import { ModelPoser } from "posewire/three";
import * as THREE from "three";
import { clone } from "three/addons/utils/SkeletonUtils.js";
import type { Client, FiredShot } from "./client.js";
import { endOf } from "./rules.js";
import { createStage } from "./stage.js";

type Glow = THREE.Mesh<THREE.BufferGeometry, THREE.MeshBasicMaterial>;

const UP = new THREE.Vector3(0, 1, 0);
const CAMERA_OFFSET = new THREE.Vector3(0, 3.6, 5.6);
const vector = (parts: Vec3): THREE.Vector3 => new THREE.Vector3(...parts);

export const colourOf = (id: CharacterId): string =>
  `hsl(${(Number(id) * 137 + 113) % 360},70%,58%)`;

function capsule(a: THREE.Vector3, b: THREE.Vector3, radius: number): THREE.BufferGeometry {
  const along = b.clone().sub(a);
  return new THREE.CapsuleGeometry(radius, along.length())
    .translate(0, along.length() / 2, 0)
    .applyQuaternion(new THREE.Quaternion().setFromUnitVectors(UP, along.normalize()))
    .translate(a.x, a.y, a.z);
}

function geometryOf(box: Hitbox): THREE.BufferGeometry {
  const { axes, position } = box;
  const place = new THREE.Matrix4().makeBasis(vector(axes[0]), vector(axes[1]), vector(axes[2]));
  place.setPosition(...position);
  if (box.shape === "sphere") return new THREE.SphereGeometry(box.radius).applyMatrix4(place);
  if (box.shape === "box") {
    return new THREE.BoxGeometry(2, 2, 2).scale(...box.halfExtents).applyMatrix4(place);
  }
  const end = vector(box.halfSegment);
  return capsule(end.clone().negate(), end, box.radius).applyMatrix4(place);
}

export class View {
  readonly camera = new THREE.PerspectiveCamera(48);
  readonly posers = new Map<CharacterId, ModelPoser>();
  readonly #renderer: THREE.WebGLRenderer;
  readonly #scene = createStage();
  /** Each with the seconds that it has left. */
  readonly #glows = new Map<Glow, number>();
  readonly #marks = new WeakMap<FiredShot, Glow>();

  constructor(
    canvas: HTMLCanvasElement,
    readonly model: THREE.Object3D,
    readonly graph: Graph,
  ) {
    this.#renderer = new THREE.WebGLRenderer({ canvas, antialias: true });
    this.#renderer.shadowMap.enabled = true;
    this.camera.position.copy(CAMERA_OFFSET);
    this.camera.lookAt(0, 0.9, -0.8);
    const fit = (): void => {
      this.#renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
      this.#renderer.setSize(innerWidth, innerHeight);
      this.camera.aspect = innerWidth / innerHeight;
      this.camera.updateProjectionMatrix();
    };
    addEventListener("resize", fit);
    fit();
  }

  /** The point under the pointer: just inside a hitbox, or else at chest height. */
  pick({ replica, viewTick, id }: Client, pointer: THREE.Vector2): Vec3 {
    const caster = new THREE.Raycaster();
    caster.setFromCamera(pointer, this.camera);
    const { origin, direction } = caster.ray;
    const [hit] = replica.raycast({
      origin,
      direction,
      tick: viewTick,
      ignore: { characters: [id] },
    });
    if (hit) return vector(hit.point).addScaledVector(vector(hit.normal), -0.04).toArray();
    const distance = caster.ray.distanceToPlane(new THREE.Plane(UP, -1.3)) ?? 30;
    return caster.ray.at(distance, new THREE.Vector3()).toArray();
  }

  showTracer(from: Vec3, to: Vec3, colour: THREE.ColorRepresentation): void {
    this.#addGlow(capsule(vector(from), vector(to), 0.012), colour, 0.3);
  }

  /** A hit leaves its hitbox hanging in the air, amber until the server has answered. */
  showShot(fired: FiredShot, replica: History): void {
    const { shot, hit } = fired;
    this.showTracer(shot.origin, endOf(shot, hit), 0xffe9a8);
    const boxes = hit ? replica.hitboxes(hit.character, { tick: shot.tick }) : [];
    const box = boxes.find(({ hitbox }) => hitbox === hit?.hitbox);
    if (box) this.#marks.set(fired, this.#addGlow(geometryOf(box), 0xffb454, 1.2));
  }

  showVerdict(fired: FiredShot, agreed: boolean): void {
    this.#marks.get(fired)?.material.color.set(agreed ? 0x5cf2a0 : 0xff3b3b);
  }

  draw(client: Client, seconds: number): void {
    const present = new Set(client.replica.characters({ tick: client.viewTick }).map((c) => c.id));
    present.delete(client.id);
    for (const id of present) this.#poser(id).update(client.replica, id, { tick: client.viewTick });
    const own = this.#poser(client.id);
    own.update(client.session, client.id, { tick: client.ownTick });
    for (const [id, poser] of this.posers) {
      if (poser === own || present.has(id)) continue;
      poser.root.removeFromParent();
      this.posers.delete(id);
    }

    for (const [glow, left] of this.#glows) {
      this.#glows.set(glow, left - seconds);
      glow.material.opacity = Math.min(0.85, left * 4);
      if (left > 0) continue;
      this.#glows.delete(glow);
      glow.removeFromParent().geometry.dispose();
      glow.material.dispose();
    }
    const eye = own.root.position.clone().add(CAMERA_OFFSET);
    this.camera.position.lerp(eye, 1 - Math.exp(-8 * seconds));
    this.#renderer.render(this.#scene, this.camera);
  }

  #poser(id: CharacterId): ModelPoser {
    const known = this.posers.get(id);
    if (known) return known;
    const model = clone(this.model);
    model.traverse((node) => {
      if (!(node instanceof THREE.Mesh)) return;
      node.castShadow = true;
      node.frustumCulled = false;
      const material = node.material as THREE.MeshStandardMaterial;
      const color = new THREE.Color(colourOf(id));
      if (material.name === "tunic") node.material = Object.assign(material.clone(), { color });
    });
    this.#scene.add(model);
    const poser = new ModelPoser(model, this.graph);
    this.posers.set(id, poser);
    return poser;
  }

  #addGlow(geometry: THREE.BufferGeometry, color: THREE.ColorRepresentation, life: number): Glow {
    const material = new THREE.MeshBasicMaterial({ color, transparent: true, depthTest: false });
    const glow = new THREE.Mesh(geometry, material);
    this.#scene.add(glow);
    this.#glows.set(glow, life);
    return glow;
  }
}
