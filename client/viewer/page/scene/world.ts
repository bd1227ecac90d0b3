// Draws the session in 3D, and only when something has changed.
import { Box3, NeutralToneMapping, Scene, Vector3, WebGLRenderer } from "three";
import type { Graph } from "../model/graph";
import { type Character, bonePosition, placeOf } from "../model/poses";
import type { Session } from "../model/session";
import type { Shot } from "../model/shots";
import type { Skin } from "../protocol";
import { OrbitCamera } from "./camera";
import { HITBOX } from "./colours";
import { HitboxView } from "./hitboxes";
import { PathView, ShotView } from "./marks";
import { SkeletonView } from "./skeleton";
import { SkinView } from "./skin";
import { Stage } from "./stage";

/** In sizes of the character. */
const NEIGHBOURHOOD = 8;

export interface Layers {
  mesh: boolean;
  skeleton: boolean;
  hitboxes: boolean;
  path: boolean;
  follow: boolean;
}

export interface WorldListener {
  drawn(): void;
  tell(message: string): void;
}

export class World {
  readonly camera: OrbitCamera;
  readonly stage = new Stage();
  readonly layers: Layers = {
    mesh: true,
    skeleton: true,
    hitboxes: true,
    path: true,
    follow: true,
  };
  /** A mask's weights, by bone, to colour the selected character with. */
  weights?: number[];
  shot?: Shot;
  /** The selected character's extent when it was framed, in metres. */
  extent = new Vector3(1, 1, 1);

  private readonly renderer: WebGLRenderer;
  private readonly scene = new Scene();
  /** Drawn over the meshes, so that bones and hitboxes show through them. */
  private readonly overlay = new Scene();
  private readonly bare = new SkeletonView();
  private readonly inner = [new SkeletonView(true), new SkeletonView()];
  private readonly buried = new HitboxView(HITBOX, 0, 0.2);
  private readonly hitboxes = new HitboxView(HITBOX, 0.03, 0.5);
  private readonly paths = new PathView();
  private readonly shotView = new ShotView();
  private skins: SkinView[] = [];
  private skinsFrom?: Skin[];
  private wardrobe = new WeakMap<Graph, SkinView | undefined>();
  private framedRig?: string;
  private due = false;

  /** Throws if the browser has no WebGL 2. */
  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly session: Session,
    private readonly listener: WorldListener,
  ) {
    this.renderer = new WebGLRenderer({ canvas, antialias: true, alpha: true });
    this.renderer.autoClear = false;
    this.renderer.shadowMap.enabled = true;
    this.renderer.toneMapping = NeutralToneMapping;
    this.camera = new OrbitCamera(canvas, () => this.invalidate());
    this.scene.add(this.stage, this.bare, this.paths, this.hitboxes);
    this.overlay.add(...this.inner, this.buried, this.shotView, ...Stage.plainLights());
    new ResizeObserver(() => this.invalidate()).observe(canvas);
    canvas.addEventListener("webglcontextrestored", () => this.invalidate());
  }

  get size(): number {
    return Math.max(this.extent.x, this.extent.y, this.extent.z);
  }

  invalidate(): void {
    if (this.due) return;
    this.due = true;
    requestAnimationFrame(() => {
      this.due = false;
      this.draw();
    });
  }

  skinOf(graph: Graph): SkinView | undefined {
    if (!this.wardrobe.has(graph)) {
      const fitting = this.skins.filter((skin) => skin.fits(graph));
      this.wardrobe.set(graph, fitting.find((skin) => skin.isOfRig(graph)) ?? fitting[0]);
    }
    return this.wardrobe.get(graph);
  }

  frameSelected(): void {
    const { character } = this.session;
    if (!character) return;
    const box = this.boundsOf(character);
    box.getSize(this.extent);
    // Centred on the body, however far a weapon sticks out.
    const joints = [...character.graph.body].map((bone) => bonePosition(character.pose, bone));
    const middle = joints
      .reduce((sum, joint) => sum.add(joint), new Vector3())
      .divideScalar(joints.length);
    const shift = box.clampPoint(middle, middle).sub(box.getCenter(new Vector3())).setY(0);
    this.camera.frame(box.translate(shift), 1.22);
    this.framedRig = character.graph.info.rig.id;
  }

  frameAll(characters: Character[]): void {
    if (characters.length === 0) return;
    const box = new Box3().setFromPoints(characters.map((character) => placeOf(character)));
    const half = this.size / 2;
    box.expandByScalar(half).expandByPoint(box.max.clone().setY(box.max.y + half));
    this.camera.frame(box, 1);
  }

  /** A match opens on the selected character and those around it. */
  private frameFirst(selected: Character): void {
    const opening = this.framedRig === undefined && this.session.isMatch;
    this.frameSelected();
    const near = this.session.detailed.filter(
      (other) => placeOf(other).distanceTo(placeOf(selected)) < NEIGHBOURHOOD * this.size,
    );
    if (opening && near.length > 1) this.frameAll(near);
  }

  private boundsOf(character: Character): Box3 {
    const box = new Box3();
    const { graph, pose } = character;
    this.skinOf(graph)?.enclose(character, box);
    if (box.isEmpty()) {
      box.setFromPoints([...graph.body].map((bone) => bonePosition(pose, bone)));
    }
    // A lone bone has no size of its own.
    return box.getSize(new Vector3()).length() > 1e-6 ? box : box.expandByScalar(0.5);
  }

  private loadSkins(): void {
    if (this.skinsFrom === this.session.skins) return;
    this.skinsFrom = this.session.skins;
    for (const skin of this.skins) skin.release();
    this.skins = this.skinsFrom.map((skin) => new SkinView(skin));
    this.wardrobe = new WeakMap();
    for (const skin of this.skins) {
      this.scene.add(skin);
      void skin.untextured.then((names) => {
        if (names.length > 0)
          this.listener.tell(`No texture could be read for ${names.join(", ")}.`);
        this.invalidate();
      });
    }
  }

  /** Gives those who wear a mesh. */
  private dress(characters: Character[], selected: Character | undefined): Set<Character> {
    const dressed = new Set<Character>();
    for (const skin of this.skins) {
      const wearers = characters
        .filter(({ graph }) => this.layers.mesh && this.skinOf(graph) === skin)
        .slice(0, skin.capacity);
      skin.wear(wearers, wearers[0] === selected ? this.weights : undefined);
      for (const wearer of wearers) dressed.add(wearer);
    }
    return dressed;
  }

  private arrange(): void {
    const { session, layers, weights } = this;
    const { character: selected, shown } = session;
    this.loadSkins();
    if (selected && selected.graph.info.rig.id !== this.framedRig) this.frameFirst(selected);
    const { size } = this;
    if (selected && layers.follow) {
      this.camera.follow(placeOf(selected), selected.graph.hasRootMotion ? 0 : size * 0.2);
    }
    this.stage.surround(this.camera.target, size, this.camera.distance);

    const characters = shown?.characters ?? [];
    const dressed = this.dress(characters, selected);
    const showsBones = layers.skeleton || weights !== undefined;
    const bare = characters.filter((character) => showsBones && !dressed.has(character));
    this.bare.show(bare, size * 0.017, selected, weights);
    const inner = showsBones && selected && dressed.has(selected) ? [selected] : [];
    for (const view of this.inner)
      view.show(inner, size * (weights ? 0.012 : 0.007), selected, weights);
    const shapes = layers.hitboxes && !weights ? (shown?.hitboxes ?? []) : [];
    this.hitboxes.show(shapes);
    const covered = selected && dressed.has(selected) ? selected.id : undefined;
    this.buried.show(shapes.filter(({ character }) => character === covered));

    const tick = shown?.tick ?? 0;
    const trailed = layers.path ? session.detailed : [];
    this.paths.show(trailed, session.trails, session.clock.secondsAt(tick), size);
    this.shotView.show(this.shot, tick, size);
  }

  private draw(): void {
    const { renderer, canvas, camera } = this;
    const ratio = Math.min(devicePixelRatio, 2);
    const [width, height] = [canvas.clientWidth, canvas.clientHeight];
    if (width === 0 || height === 0) return;
    if (
      canvas.width !== Math.floor(width * ratio) ||
      canvas.height !== Math.floor(height * ratio)
    ) {
      renderer.setDrawingBufferSize(width, height, ratio);
    }
    camera.fitLens();
    this.arrange();
    camera.fitLens();
    renderer.clear();
    renderer.render(this.scene, camera);
    renderer.clearDepth();
    renderer.render(this.overlay, camera);
    this.listener.drawn();
  }
}
