// A presenter's view holds more copies of a figure. All keep pace with the clicker, whichever gets the key, and in
// reveal.js the speaker's copy and the audience's each repeat what is done to the other.
import type { Stop } from "../../build/warpweft.js";
import type { Input, Live } from "../figure/live";
import type { Deck } from "./deck";
import { placeOf } from "./page";

/** Milliseconds that the speaker's copy waits to hear from the audience's. */
const PATIENCE = 3000;

const UNHEARD = "The audience’s copy of this figure does not answer, so what you do here is not shown to them.";
const NO_CLICKER =
  "In the speaker view the clicker passes this figure by. Paste Share’s snippet again, with its script, or use the clicker in the audience’s window.";

interface Message {
  fromSpeaker?: boolean;
  /** Where the clicker has taken the sender. */
  stop?: Stop;
  input?: Input;
  /** Where the layers stood after the input, and whether they were playing. */
  playback?: [number, boolean];
  /** The speaker's copy asks whether it is heard, and the audience's answers. */
  call?: "question" | "answer";
}

export class Copies {
  private readonly channel = new BroadcastChannel("warpweft copies");
  private readonly isSpeakers: boolean;
  /** Whether a speaker's copy has been heard from. */
  private hasSpeaker = false;
  private isRepeating = false;
  private wasShowing = false;
  private timer: number | undefined;
  private isUnheard = false;

  constructor(
    private readonly host: HTMLElement,
    private readonly live: Live,
    private readonly deck: Deck,
    private readonly signal: AbortSignal,
  ) {
    this.isSpeakers = deck.isInSpeakerView;
    this.channel.onmessage = ({ data }) => data?.identity === this.identity && this.onMessage(data);
    live.onInput = this.relay;
    live.usesStorage = !this.isSpeakers;
    signal.addEventListener("abort", () => {
      clearTimeout(this.timer);
      this.channel.close();
    });
  }

  /** Plays the next layer or build in every copy, and says whether there was one. */
  press(backwards: boolean): boolean {
    const stop = this.live.figure.nextStop(backwards);
    if (stop === undefined) return false;
    this.goTo(stop);
    // The same article in two tabs is no presenter's view.
    if (!this.deck.isArticle) this.send({ stop });
    return true;
  }

  /** Has the speaker's copy find out, as its slide comes up, whether it is heard. */
  look(): void {
    const isShowing = this.isSpeakers && this.deck.isShowing;
    if (isShowing && !this.wasShowing) this.ask();
    this.wasShowing = isShowing;
    // A frame that is told nothing of its slide has no later chance to say this.
    if (this.deck.missesClicker) this.timer ??= setTimeout(this.complain, PATIENCE);
  }

  /**
   * This is the same for every copy of a figure. A presenter's view adds to the deck's query, so that is left out. The
   * ends of a scene stand for the whole, which is too long to send at every move of the pointer.
   */
  private get identity(): string {
    const scene = this.host.getAttribute("scene") ?? "";
    const path = this.host.ownerDocument.location.pathname.slice(-200);
    return [path, placeOf(this.host), scene.length, scene.slice(0, 200), scene.slice(-200)].join(" ");
  }

  private send(message: Message): void {
    if (!this.signal.aborted)
      this.channel.postMessage({ identity: this.identity, fromSpeaker: this.isSpeakers, ...message });
  }

  private ask(): void {
    this.send({ call: "question" });
    this.timer ??= setTimeout(this.complain, PATIENCE);
  }

  private readonly complain = (): void => {
    this.isUnheard = !this.deck.missesClicker;
    this.live.notify(this.isUnheard ? UNHEARD : NO_CLICKER);
    this.live.paint();
  };

  private readonly relay = (input: Input): void => {
    if (this.isRepeating || !(this.isSpeakers || this.hasSpeaker)) return;
    const { figure } = this.live;
    this.send({ input, playback: input[0] === "pointer" ? undefined : [figure.time(), figure.isPlaying()] });
    if (this.isSpeakers && input[1] !== "pointermove") this.ask();
  };

  private onMessage({ fromSpeaker, stop, input, playback, call }: Message): void {
    if (stop !== undefined && this.deck.isPresented) this.goTo(stop);
    if (fromSpeaker === this.isSpeakers) return;
    this.hasSpeaker = true;
    if (call === "question") this.send({ call: "answer" });
    if (call === "answer" && !this.deck.missesClicker) this.takeAnswer();
    if (input && this.deck.isShowing) this.repeat(input, playback);
  }

  private repeat(input: Input, playback: Message["playback"]): void {
    const wasPlaying = this.live.figure.isPlaying();
    this.isRepeating = true;
    this.live.input(...input);
    this.isRepeating = false;
    const isPlaying = this.live.figure.isPlaying();
    if (playback && (isPlaying !== wasPlaying || isPlaying !== playback[1])) this.keepTime(...playback);
  }

  private takeAnswer(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    if (this.isUnheard) this.live.tell("dismiss");
    this.isUnheard = false;
  }

  private goTo(stop: Stop): void {
    this.live.tell({ goToStop: stop });
  }

  /** Starts or stops the layers where the other copy's did. Play is a switch, so it would not bring the copies together. */
  private keepTime(time: number, isPlaying: boolean): void {
    this.live.act((figure) => {
      figure.tell({ setTime: time });
      if (isPlaying) figure.tell("play");
    });
  }
}
