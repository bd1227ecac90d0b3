// Points over the scene by which the selected hitbox or socket is dragged, across the view.
import { Plane, Vector3 } from "three";
import type { App } from "../app";
import { h, onDrag } from "../dom";
import { type Handle, handlesOf } from "../model/attachments";
import type { OrbitCamera } from "../scene/camera";
import { Rebuilt } from "./lists";

export class Handles {
  private readonly points = new Rebuilt();
  readonly element = this.points.element;
  private handles: Handle[] = [];

  constructor(private readonly app: App) {
    this.element.className = "handles";
  }

  /** To match the picture that the camera has just drawn. */
  place(camera: OrbitCamera): void {
    const { clips, draft } = this.app;
    const body = clips.active ? clips.shown?.selected : undefined;
    const items = body ? [...draft.hitboxes(body.graph), ...draft.sockets(body.graph)] : [];
    const item = items.find((one) => one === draft.attachment);
    const right = new Vector3().setFromMatrixColumn(camera.matrixWorld, 0);
    this.handles = body && item ? handlesOf(body, item, right) : [];
    const names = this.handles.map(({ name }) => name);
    this.points.update(names, () => names.map((name, i) => this.point(name, i, camera)));
    this.handles.forEach(({ place }, i) => {
      const point = this.element.children[i] as HTMLElement;
      const at = camera.onCanvas(place);
      point.hidden = !at;
      if (at) point.style.translate = `${at.x}px ${at.y}px`;
    });
  }

  private point(name: string, index: number, camera: OrbitCamera): HTMLElement {
    const { clips, draft } = this.app;
    const point = h("i", { title: name, "data-handle": name });
    onDrag(point, () => {
      // The body must keep still under the pointer.
      clips.seek(clips.shown?.at.seconds ?? 0);
      const handle = this.handles[index];
      const facing = camera.getWorldDirection(new Vector3());
      const plane = new Plane().setFromNormalAndCoplanarPoint(facing, handle?.place ?? facing);
      return (event): void => {
        const place = camera.rayThrough(event).intersectPlane(plane, new Vector3());
        if (place) handle?.moveTo(place);
        draft.save();
      };
    });
    return point;
  }
}
