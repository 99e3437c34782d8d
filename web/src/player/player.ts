/** Plays a scene. It owns time and the transport, and knows nothing of any lab. */

import type { Frame, Scene } from "../generated";
import { find, prefersStillness, setAvailable, setText } from "../ui/dom";
import { prefer, preferences, preferred } from "../ui/preferences";
import { Signal } from "../ui/signal";
import { driveWithKeys } from "./keys";
import { Stage } from "./stage";
import "./player.css";
import "./diagram.css";
import "./things.css";
import "./panels.css";
import "./code.css";
import "./code-cards.css";

export class Player {
  /** The step or the scene has changed. */
  readonly moved = new Signal();
  /** Playback has started or stopped. */
  readonly toggled = new Signal();
  step = 0;
  playing = false;
  /** The last step that may be seen, while the rest of the run is hidden. */
  limit: () => number | undefined = () => undefined;
  /** Whether the scrubber also spans the steps that are hidden. */
  showsWholeLength = false;

  private scene?: Scene;
  private readonly stage: Stage;
  private readonly scrubber: HTMLInputElement;
  private readonly speed: HTMLSelectElement;
  private isHeld = false;
  private timer?: number;
  private countdown?: Animation;

  /** `root` is the markup of the `player` macro. */
  constructor(readonly root: HTMLElement) {
    this.stage = new Stage(root);
    this.scrubber = find(root, ".scrubber");
    this.speed = find(root, ".speed select");
    this.button("restart").onclick = () => this.seek(0);
    this.button("back").onclick = () => this.seek(this.neighbour(-1));
    this.button("play").onclick = () => this.toggle();
    this.button("next").onclick = () => this.seek(this.neighbour(1));
    this.scrubber.oninput = () => this.seek(this.scrubber.valueAsNumber);
    this.speed.onchange = () => {
      prefer({ ...preferences, speed: this.speed.value === "1" ? undefined : this.speed.value });
    };
    preferred.on(() => this.showSpeed());
    this.showSpeed();
    root.addEventListener("click", (click) => {
      const index = this.stage.frameAt(click, this.scene?.frames ?? []);
      if (index !== undefined) this.seek(this.first + index);
    });
    driveWithKeys(this);
  }

  get lastStep(): number {
    return Math.min(this.length, this.limit() ?? Infinity);
  }

  /** Whether the scene reaches a step. Beyond a window, the player waits to be shown another. */
  holds(step: number): boolean {
    return this.frame(step) !== undefined;
  }

  /** If the player was playing, it plays on, and the wait for the next step is not begun again. */
  show(scene: Scene, step = 0): void {
    this.scene = scene;
    this.stage.load(scene);
    // A readout that grew while scrubbing would move the scrubber under the pointer.
    const widest = Math.max(...scene.frames.map((frame) => frame.readout.length));
    find(this.root, ".readout").style.minWidth = `${widest * 0.8}ch`;
    if (scene.window && !this.holds(step)) {
      this.paint(step < this.first ? this.first : this.first + scene.frames.length - 1, false);
    }
    this.move(step, false);
  }

  /** The step before or after this one, passing over those that are folded. */
  neighbour(direction: 1 | -1): number {
    let step = this.step + direction;
    while (step < this.lastStep && this.frame(step)?.folded) step += direction;
    return step;
  }

  /** Goes to a step, and stops there. */
  seek(step: number): void {
    this.pause();
    this.move(step, step === this.neighbour(1) && step <= this.lastStep);
  }

  play(): void {
    if (this.step === this.lastStep) this.move(0, false);
    this.setPlaying(this.lastStep > 0);
  }

  /**
   * Plays on after something that the reader did. With reduced motion, the reader takes each step
   * by hand.
   */
  playOn(): void {
    if (this.step < this.lastStep && !prefersStillness()) this.play();
  }

  pause(): void {
    if (this.playing) this.setPlaying(false);
  }

  toggle(): void {
    if (this.playing) this.pause();
    else this.play();
  }

  focus(): void {
    this.button("play").focus({ preventScroll: true });
  }

  /** While it is held, a player that is playing stays at its step. */
  hold(isHeld: boolean): void {
    if (isHeld === this.isHeld) return;
    this.isHeld = isHeld;
    this.wait();
  }

  private showSpeed(): void {
    this.speed.value = String(Number(preferences.speed));
    if (!this.speed.value) this.speed.value = "1";
    this.wait();
  }

  private get length(): number {
    return this.scene?.window?.lastStep ?? (this.scene?.frames.length ?? 1) - 1;
  }

  private get first(): number {
    return this.scene?.window?.first ?? 0;
  }

  private frame(step: number): Frame | undefined {
    return this.scene?.frames[step - this.first];
  }

  private move(step: number, animate: boolean): void {
    this.step = Math.max(0, Math.min(step, this.lastStep));
    if (!this.scene) return;
    if (this.step === this.lastStep) this.pause();
    const max = String(this.showsWholeLength ? this.length : this.lastStep);
    if (this.scrubber.max !== max) this.scrubber.max = max;
    this.scrubber.valueAsNumber = this.step;
    setAvailable(this.button("play"), this.lastStep > 0);
    setAvailable(this.button("back"), this.step > 0);
    setAvailable(this.button("next"), this.step < this.lastStep);
    this.root.ariaBusy = this.holds(this.step) ? null : "true";
    this.paint(this.step, animate);
    this.moved.emit();
  }

  private paint(step: number, animate: boolean): void {
    const frame = this.frame(step);
    if (!frame) return;
    const sentence = find(this.root, ".sentence");
    sentence.className = `sentence tone-${frame.tone}`;
    setText(sentence, frame.text);
    find(this.root, ".readout").textContent = frame.readout;
    this.scrubber.setAttribute("aria-valuetext", frame.readout.replace("/", "of"));
    this.stage.paint(step, frame, animate);
  }

  private setPlaying(playing: boolean): void {
    this.playing = playing;
    this.root.classList.toggle("playing", playing);
    find(this.button("play"), "span").textContent = playing ? "Pause" : "Play";
    this.wait();
    this.toggled.emit();
  }

  /** Starts the wait for the next step, in place of any other. */
  private wait(): void {
    clearTimeout(this.timer);
    this.countdown?.cancel();
    const next = this.frame(this.neighbour(1)) ?? this.scene?.frames.at(-1);
    if (!this.playing || this.isHeld || !next) return;
    const duration = (next.seconds * 1000) / Number(this.speed.value);
    this.timer = setTimeout(() => {
      this.move(this.neighbour(1), true);
      this.wait();
    }, duration);
    if (prefersStillness()) return;
    this.countdown = find(this.root, ".countdown").animate({ scale: ["0 1", "1 1"] }, duration);
  }

  private button(name: string): HTMLElement {
    return find(this.root, `[data-control=${name}]`);
  }
}
