// An orbit camera that can frame a box and follow a character.
import {
  type Box3,
  MathUtils,
  PerspectiveCamera,
  Raycaster,
  type Ray,
  Vector2,
  Vector3,
} from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";

export class OrbitCamera extends PerspectiveCamera {
  private readonly controls: OrbitControls;
  /** The point that it keeps its place relative to. */
  private leash?: Vector3;

  constructor(
    private readonly canvas: HTMLElement,
    moved: () => void,
  ) {
    super(30);
    this.position.set(0.62, 0.26, 0.8);
    this.controls = new OrbitControls(this, canvas);
    this.controls.addEventListener("change", moved);
  }

  get target(): Vector3 {
    return this.controls.target;
  }

  get distance(): number {
    return this.position.distanceTo(this.target);
  }

  /** Keeps its direction. `room` is the view's reach, in half diagonals of the box. */
  frame(box: Box3, room: number): void {
    const radius = box.getSize(new Vector3()).length() / 2;
    const halfView = Math.tan(MathUtils.degToRad(this.fov / 2)) * Math.min(this.aspect, 1);
    const back = this.position
      .clone()
      .sub(this.target)
      .setLength((room * radius) / halfView);
    this.position.copy(box.getCenter(this.target)).add(back);
    this.controls.minDistance = radius / 50;
    this.controls.maxDistance = radius * 500;
    this.leash = undefined;
    this.controls.update();
  }

  /** Moves as far as the place has strayed beyond the slack, so that a sway does not shake it. */
  follow(place: Vector3, slack: number): void {
    this.leash ??= place.clone();
    const pull = place.clone().sub(this.leash);
    pull.setLength(Math.max(pull.length() - slack, 0));
    for (const point of [this.leash, this.position, this.target]) point.add(pull);
  }

  /** Fits the lens to the canvas, and the clipping planes to the distance. */
  fitLens(): void {
    this.aspect = this.canvas.clientWidth / Math.max(this.canvas.clientHeight, 1);
    this.near = this.distance / 100;
    this.far = this.distance * 200;
    this.updateProjectionMatrix();
    this.updateMatrixWorld();
  }

  rayThrough({ clientX, clientY }: MouseEvent): Ray {
    const caster = new Raycaster();
    const { left, top, width, height } = this.canvas.getBoundingClientRect();
    caster.setFromCamera(
      new Vector2((2 * (clientX - left)) / width - 1, 1 - (2 * (clientY - top)) / height),
      this,
    );
    return caster.ray;
  }

  /** In the canvas's pixels. Nothing if the point is behind the camera. */
  onCanvas(point: Vector3): Vector2 | undefined {
    const { x, y, z } = point.clone().project(this);
    if (Math.abs(z) > 1) return undefined;
    const { clientWidth: width, clientHeight: height } = this.canvas;
    return new Vector2(((x + 1) * width) / 2, ((1 - y) * height) / 2);
  }
}
