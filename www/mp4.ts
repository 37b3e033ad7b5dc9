// H.264 through the browser's encoder.
import { ArrayBufferTarget, Muxer } from "mp4-muxer";

const UNABLE = "This browser cannot encode H.264 here. Export a GIF, or open the page from disk or by HTTPS.";

/** The baseline profile plays in every slide program and never reorders frames. Level 4.0 reaches 1080p. */
function codec(width: number): string {
  return width <= 1920 ? "avc1.42e028" : "avc1.42e034";
}

/**
 * Firefox writes the first byte of both parameter sets twice (its bug 2031056), and Windows refuses such a
 * file. No profile has that byte's number, so a sound record is never taken for one of these.
 */
function mend(config?: VideoDecoderConfig): void {
  if (!config?.description) return;
  const record = new Uint8Array(config.description as ArrayBuffer);
  if (record[8] !== record[9]) return;
  const sequenceEnd = 8 + new DataView(record.buffer).getUint16(6);
  const pictureEnd = sequenceEnd + 3 + new DataView(record.buffer).getUint16(sequenceEnd + 1);
  const sized = (set: Uint8Array): number[] => [set.length >> 8, set.length & 255, ...set];
  const sets = [...sized(record.slice(9, sequenceEnd)), 1, ...sized(record.slice(sequenceEnd + 4, pictureEnd))];
  // Four-byte lengths and one sequence set, with the reserved bits that Firefox also leaves out.
  config.description = Uint8Array.of(...record.slice(0, 4), 0xff, 0xe1, ...sets);
}

export async function encodeMp4(frames: AsyncIterable<HTMLCanvasElement>, framerate: number): Promise<Blob> {
  if (typeof VideoEncoder === "undefined") throw new Error(UNABLE);
  // WebKitGTK crashes the page if an encoder is its first use of media. Any question about playback comes safely first.
  document.createElement("video").canPlayType("video/mp4");
  const target = new ArrayBufferTarget();
  let muxer: Muxer<ArrayBufferTarget> | undefined;
  let wake = (): void => {};
  const encoder = new VideoEncoder({
    output: (chunk, meta) => {
      mend(meta?.decoderConfig);
      muxer?.addVideoChunk(chunk, meta);
    },
    // The next call on the encoder throws too, and that is where it is reported.
    error: () => wake(),
  });
  encoder.ondequeue = () => wake();
  try {
    let index = 0;
    for await (const canvas of frames) {
      if (!muxer) {
        const { width, height } = canvas;
        const config = { codec: codec(width), width, height, framerate, bitrate: 8 * width * height };
        if (!(await VideoEncoder.isConfigSupported(config)).supported) throw new Error(UNABLE);
        encoder.configure(config);
        const video = { codec: "avc", width, height, frameRate: framerate } as const;
        muxer = new Muxer({ target, video, fastStart: "in-memory" });
      }
      const frame = new VideoFrame(canvas, { timestamp: (index * 1e6) / framerate, duration: 1e6 / framerate });
      encoder.encode(frame, { keyFrame: index++ % (2 * framerate) === 0 });
      frame.close();
      while (encoder.encodeQueueSize > 4) await new Promise<void>((resolve) => (wake = resolve));
    }
    await encoder.flush();
  } finally {
    if (encoder.state !== "closed") encoder.close();
  }
  muxer?.finalize();
  return new Blob([target.buffer], { type: "video/mp4" });
}
