// The ground and the lights, which move with the camera's target and suit any size of character.
import {
  DirectionalLight,
  Group,
  HemisphereLight,
  type Light,
  Mesh,
  PlaneGeometry,
  ShaderMaterial,
  ShadowMaterial,
  Vector2,
  Vector3,
} from "three";

const GRID_VERTEX = `
  varying vec2 place;
  void main() {
    place = position.xz;
    gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
  }`;

const GRID_FRAGMENT = `
  uniform vec2 offset;
  uniform float cells;
  varying vec2 place;
  float lines(vec2 at) {
    vec2 width = fwidth(at);
    vec2 away = abs(fract(at - 0.5) - 0.5) / width;
    return (1.0 - min(min(away.x, away.y), 1.0)) * (1.0 - smoothstep(0.05, 0.35, max(width.x, width.y)));
  }
  void main() {
    vec2 at = place * cells + offset;
    float near = 1.0 - smoothstep(0.0, 1.0, length(place));
    float grid = max(0.2 * lines(at), 0.06 * lines(at * 5.0));
    gl_FragColor = vec4(0.62, 0.72, 0.9, (grid + 0.1 * near * near * near) * near);
  }`;

const SUN_DIRECTION = new Vector3(0.5, 1, 0.65).normalize();

export class Stage extends Group {
  /** Metres between the grid's strong lines. */
  cell = 1;

  private readonly uniforms = { offset: { value: new Vector2() }, cells: { value: 1 } };
  private readonly grid: Mesh;
  private readonly shade: Mesh;
  private readonly sun = new DirectionalLight("#fff3e2", 2.7);

  constructor() {
    super();
    const plane = new PlaneGeometry(2, 2).rotateX(-Math.PI / 2);
    const flat = { transparent: true, depthWrite: false };
    this.grid = new Mesh(
      plane,
      new ShaderMaterial({
        ...flat,
        uniforms: this.uniforms,
        vertexShader: GRID_VERTEX,
        fragmentShader: GRID_FRAGMENT,
      }),
    );
    this.shade = new Mesh(plane, new ShadowMaterial({ ...flat, opacity: 0.4 }));
    this.shade.receiveShadow = true;
    this.grid.renderOrder = -2;
    this.shade.renderOrder = -1;
    this.sun.castShadow = true;
    this.sun.shadow.mapSize.setScalar(1024);
    this.sun.shadow.radius = 3;
    const rim = new DirectionalLight("#9cc4ff", 1.9);
    rim.position.set(-0.8, 0.45, -0.7);
    const sky = new HemisphereLight("#dbe7ff", "#4a443e", 1.7);
    this.add(this.grid, this.shade, this.sun, this.sun.target, rim, sky);
  }

  /** Even light, for what is drawn over the scene. */
  static plainLights(): Light[] {
    const lamp = new DirectionalLight("white", 1.2);
    lamp.position.copy(SUN_DIRECTION);
    return [lamp, new HemisphereLight("white", "#999999", 2.4)];
  }

  /** `size` is the character's, and `distance` the camera's from its target. */
  surround(target: Vector3, size: number, distance: number): void {
    this.cell = 10 ** Math.round(Math.log10(Math.max(size / 1.5, distance / 12)));
    const reach = Math.max(size * 5, distance * 2.2);
    this.grid.position.set(target.x, 0, target.z);
    this.grid.scale.setScalar(reach);
    this.uniforms.cells.value = reach / this.cell;
    this.uniforms.offset.value.set((target.x / this.cell) % 1, (target.z / this.cell) % 1);

    const lit = Math.max(size * 1.2, distance * 0.7);
    this.shade.position.copy(this.grid.position);
    this.shade.scale.setScalar(lit * 1.5);
    this.sun.target.position.copy(target);
    this.sun.position.copy(target).addScaledVector(SUN_DIRECTION, lit * 3);
    const { camera } = this.sun.shadow;
    Object.assign(camera, {
      left: -lit,
      right: lit,
      top: lit,
      bottom: -lit,
      near: 0,
      far: lit * 7,
    });
    camera.updateProjectionMatrix();
  }
}
