// Draws a picture in 3D, and only when something has changed.
import { Box3, NeutralToneMapping, type Ray, Scene, Vector3, WebGLRenderer } from "three";
import type { HitboxShape } from "../messages";
import type { Graph } from "../model/graph";
import { type Character, bonePosition, placeOf } from "../model/poses";
import type { Picture } from "../model/player";
import type { Shot, Skin } from "../protocol";
import { OrbitCamera } from "./camera";
import { HITBOX, OTHER_BONE, PATH } from "./colours";
import { HitboxView } from "./hitboxes";
import { PathView, ShotView, WarpTargetView, isAt } from "./marks";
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

export interface View {
  picture?: Picture;
  skins: Skin[];
  hiddenMeshes: Set<string>;
  /** The camera opens on the selected character together with those around it. */
  together?: boolean;
  /** A mask's weights, by bone, to colour the selected character with. */
  weights?: number[];
  shot?: Shot;
  /** Shapes to draw over all else. */
  accented?: HitboxShape[];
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
  view: View = { skins: [], hiddenMeshes: new Set() };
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
  private readonly switchedOff = new HitboxView(OTHER_BONE, 0, 0.25);
  private readonly warpTargets = new WarpTargetView();
  private readonly accents = new HitboxView(PATH, 0.15, 0.7);
  private readonly paths = new PathView();
  private readonly shotView = new ShotView();
  private skins: SkinView[] = [];
  private skinsFrom?: Skin[];
  private wardrobe = new WeakMap<Graph, SkinView | undefined>();
  /** What the camera was last framed for. */
  private framed?: string;
  private framedShot?: Shot;
  private due = false;

  /** Throws if the browser has no WebGL 2. */
  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly listener: WorldListener,
  ) {
    const context = canvas.getContext("webgl2", { antialias: true, alpha: true });
    if (!context) throw new Error("no WebGL 2");
    this.renderer = new WebGLRenderer({ canvas, context });
    this.renderer.autoClear = false;
    this.renderer.shadowMap.enabled = true;
    this.renderer.toneMapping = NeutralToneMapping;
    this.camera = new OrbitCamera(canvas, () => this.invalidate());
    this.scene.add(this.stage, this.bare, this.paths, this.hitboxes, this.switchedOff);
    this.overlay.add(
      ...this.inner,
      this.buried,
      this.accents,
      this.warpTargets,
      this.shotView,
      ...Stage.plainLights(),
    );
    new ResizeObserver(() => this.invalidate()).observe(canvas);
    canvas.addEventListener("webglcontextrestored", () => this.invalidate());
  }

  get size(): number {
    return Math.max(this.extent.x, this.extent.y, this.extent.z);
  }

  show(view: View): void {
    this.view = view;
    this.invalidate();
  }

  /** The name of the first hitbox that is drawn along the ray. */
  hitboxOn(ray: Ray): string | undefined {
    return this.hitboxes.firstOn(ray);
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
    const character = this.view.picture?.selected;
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
  }

  frameAll(characters: Character[]): void {
    if (characters.length === 0) return;
    const box = new Box3().setFromPoints(characters.map((character) => placeOf(character)));
    const half = this.size / 2;
    box.expandByScalar(half).expandByPoint(box.max.clone().setY(box.max.y + half));
    this.camera.frame(box, 1);
  }

  /** For another rig, and when a clip's source comes or goes. */
  private frameIfNew(selected: Character, others: Character[]): void {
    const withSource = others.some(({ bare }) => bare);
    const subject = `${selected.graph.info.rig.id} ${withSource}`;
    if (subject === this.framed) return;
    const together = withSource || (this.framed === undefined && this.view.together);
    this.framed = subject;
    this.frameSelected();
    const near = others.filter(
      (other) => placeOf(other).distanceTo(placeOf(selected)) < NEIGHBOURHOOD * this.size,
    );
    if (together && near.length > 1) this.frameAll(near);
  }

  /** Once, on whoever it met and on a blade's path. The user has aimed their own ray already. */
  private frameShot(shot: Shot, target: Character): void {
    if (shot === this.framedShot || shot.clicked) return;
    this.framedShot = shot;
    const box = this.boundsOf(target);
    for (const { origin } of shot.query.melee_sweep ? shot.path : [])
      box.expandByPoint(new Vector3().copy(origin));
    if (shot.near) box.expandByPoint(new Vector3().copy(shot.near.from));
    this.camera.frame(box, 1.35);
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
    if (this.skinsFrom === this.view.skins) return;
    this.skinsFrom = this.view.skins;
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
        .filter(({ graph, bare }) => this.layers.mesh && !bare && this.skinOf(graph) === skin)
        .slice(0, skin.capacity);
      skin.wear(wearers, wearers[0] === selected ? this.view.weights : undefined);
      for (const wearer of wearers) dressed.add(wearer);
    }
    return dressed;
  }

  private arrange(): void {
    const { layers } = this;
    const { picture: shown, weights, shot, accented = [], hiddenMeshes } = this.view;
    const selected = shown?.selected;
    this.loadSkins();
    for (const skin of this.skins) skin.hide(hiddenMeshes);
    if (selected) this.frameIfNew(selected, shown.detailed);
    if (selected && shot && isAt(shot, shown.at.tick)) this.frameShot(shot, selected);
    const { size } = this;
    if (selected && layers.follow) {
      this.camera.follow(placeOf(selected), selected.graph.hasRootMotion ? 0 : size * 0.2);
    }
    this.stage.surround(this.camera.target, size, this.camera.distance);

    const characters = shown?.characters ?? [];
    const dressed = this.dress(characters, selected);
    const showsBones = layers.skeleton || weights !== undefined;
    const bare = characters.filter(
      (character) => (showsBones || character.bare) && !dressed.has(character),
    );
    this.bare.show(bare, size * 0.017, selected, weights);
    const inner = showsBones && selected && dressed.has(selected) ? [selected] : [];
    for (const view of this.inner)
      view.show(inner, size * (weights ? 0.012 : 0.007), selected, weights);
    const all = layers.hitboxes && !weights ? (shown?.hitboxes ?? []) : [];
    const shapes = all.filter(({ off }) => !off);
    this.hitboxes.show(shapes);
    this.switchedOff.show(all.filter(({ off }) => off));
    const covered = selected && dressed.has(selected) ? selected.id : undefined;
    this.buried.show(shapes.filter(({ character }) => character === covered));

    this.accents.show(layers.hitboxes ? accented : []);
    this.paths.show(layers.path ? (shown?.detailed ?? []) : [], size);
    this.warpTargets.show(layers.path ? (shown?.warpTargets ?? []) : [], size);
    this.shotView.show(shot, shown?.at.tick ?? 0, size);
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
