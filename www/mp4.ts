// Encodes a clip as H.264 in an MP4 file, through Mediabunny and the browser's encoder.
import { BufferTarget, Mp4OutputFormat, Output, Quality, VideoSample, VideoSampleSource } from "mediabunny";

const NO_ENCODER = "This browser cannot encode H.264 here. Export a GIF, or open the page from disk or by HTTPS.";

/** Windows decodes H.264 up to level 5.1, which holds no wider picture at 30 frames a second. */
const MAX_WIDTH = 3840;

const LIMITED_BT709: VideoColorSpaceInit = { primaries: "bt709", transfer: "bt709", matrix: "bt709", fullRange: false };

/** Names the baseline profile, which every slide program plays, at level 4.0 up to 1080p and at 5.1 beyond. */
function codecFor(width: number): string {
  return width <= 1920 ? "avc1.42e028" : "avc1.42e033";
}

/**
 * Converts pixels to the Y, U and V planes of limited-range BT.709, with one U and V for each 2 × 2 block.
 * Given a canvas, a browser may choose full range instead, which many players show with the wrong contrast.
 */
function toI420({ data, width, height }: ImageData): Uint8Array {
  const area = width * height;
  const planes = new Uint8Array(1.5 * area);
  const blueSums = new Float32Array(area / 4);
  const redSums = new Float32Array(area / 4);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const pixel = y * width + x;
      const block = (y >> 1) * (width >> 1) + (x >> 1);
      const red = data[4 * pixel] ?? 0;
      const green = data[4 * pixel + 1] ?? 0;
      const blue = data[4 * pixel + 2] ?? 0;
      const luma = 0.2126 * red + 0.7152 * green + 0.0722 * blue;
      planes[pixel] = Math.round(16 + (219 / 255) * luma);
      blueSums[block] = (blueSums[block] ?? 0) + (blue - luma) / 1.8556;
      redSums[block] = (redSums[block] ?? 0) + (red - luma) / 1.5748;
    }
  }
  const toChroma = (sum: number): number => Math.round(128 + (224 / 255) * (sum / 4));
  planes.set(blueSums.map(toChroma), area);
  planes.set(redSums.map(toChroma), 1.25 * area);
  return planes;
}

/** Reads a canvas's pixels, cropped to the even sides that H.264 needs. */
function pixelsOf(canvas: HTMLCanvasElement): ImageData {
  const context = canvas.getContext("2d") as CanvasRenderingContext2D;
  return context.getImageData(0, 0, canvas.width - (canvas.width % 2), canvas.height - (canvas.height % 2));
}

/** Adds a video track for frames of this size to `output`, and starts it. */
async function startTrack(output: Output, { width, height }: ImageData, frameRate: number): Promise<VideoSampleSource> {
  if (width > MAX_WIDTH) throw new Error(`An MP4 can be at most ${MAX_WIDTH} pixels wide, not ${width}.`);
  const codec = codecFor(width);
  const bitrate = 8 * width * height;
  const { supported } = await VideoEncoder.isConfigSupported({ codec, width, height, bitrate, framerate: frameRate });
  if (!supported) throw new Error(NO_ENCODER);
  const track = new VideoSampleSource({ codec: "avc", fullCodecString: codec, quality: new Quality({ bitrate }) });
  output.addVideoTrack(track, { frameRate });
  await output.start();
  return track;
}

/** Rejects with the encoder's own words and a way out. Firefox can accept a configuration and fail only later. */
function explainFailure(error: Error): never {
  throw new Error(`The browser’s H.264 encoder failed (${error.message}). Export a GIF instead.`, { cause: error });
}

export async function encodeMp4(frames: AsyncIterable<HTMLCanvasElement>, frameRate: number): Promise<Blob> {
  if (typeof VideoEncoder === "undefined") throw new Error(NO_ENCODER);
  // WebKitGTK crashes the page if an encoder is its first use of media. Any question about playback comes safely first.
  document.createElement("video").canPlayType("video/mp4");
  const output = new Output({ format: new Mp4OutputFormat({ fastStart: "in-memory" }), target: new BufferTarget() });
  try {
    let track: VideoSampleSource | undefined;
    let index = 0;
    for await (const canvas of frames) {
      const pixels = pixelsOf(canvas);
      track ??= await startTrack(output, pixels, frameRate);
      const frame = new VideoSample(toI420(pixels), {
        format: "I420",
        codedWidth: pixels.width,
        codedHeight: pixels.height,
        colorSpace: LIMITED_BT709,
        timestamp: index / frameRate,
        duration: 1 / frameRate,
      });
      await track
        .add(frame)
        .catch(explainFailure)
        .finally(() => frame.close());
      index += 1;
    }
    await output.finalize().catch(explainFailure);
  } catch (error) {
    // Cancelling frees the encoder. It may fail too, but the first error is the one to report.
    await output.cancel().catch(() => {});
    throw error;
  }
  return new Blob([output.target.buffer as ArrayBuffer], { type: "video/mp4" });
}
