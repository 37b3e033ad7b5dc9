//! Scenes as URL fragments: `#v1.` and then, in zlib and URL-safe base64, the scene's JSON without
//! weights, a zero byte, and the weights in 16 bits. docs/scene-format.md specifies them.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::core::inflate_flags::TINFL_FLAG_PARSE_ZLIB_HEADER;
use miniz_oxide::inflate::core::{DecompressorOxide, TINFL_LZ_DICT_SIZE, decompress};
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib};
use serde_json::{Value, json};

use super::version::versioned;
use super::{Lecture, Lock, Refusal, Scene, SceneOrLecture, Step, Training, View, check, presets};
use crate::flow::{Architecture, WEIGHT_LIMIT};

const DAMAGED: &str = "This link is damaged: part of it has been changed. Copy it again from its source.";
const CUT_OFF: &str =
    "This link is cut off before its end. Copy the whole of it, or open the scene’s file instead.";

impl Scene {
    /// The fragment without weights or time. Whoever opens it trains the flow again. It names a preset
    /// and leaves out default values, since a QR code with fewer modules reads from further away.
    pub fn short_link(&self) -> String {
        // Weights that are left out have to be trained again.
        let paused = self.training.paused && self.stack() == self.fresh_stack();
        let mut scene = Self {
            weights: None,
            bypassed: Vec::new(),
            sampled: None,
            training: Training { unfinished: false, paused, steps: None, ..self.training },
            view: View { time: None, ..self.view },
            ..self.clone()
        };
        let timeless = |scene: Self| Self { view: View { time: None, ..scene.view }, weights: None, ..scene };
        if Step::named(&self.lesson).is_some_and(|step| timeless(step.lesson_scene()) == scene) {
            return format!("#{}", self.lesson);
        }
        let Some(name) = self.target.preset() else {
            return fragment(scene.version(), "", scene.brief_json().as_bytes());
        };
        if presets::named(name).as_ref() == Ok(&scene) {
            return format!("#{name}");
        }
        scene.target.shapes.clear();
        fragment(scene.version(), &format!("{name}."), scene.brief_json().as_bytes())
    }

    /// The fragment, `#…`, that restores this scene. A sampled flow is too long for one, and is left out.
    pub fn link(&self) -> String {
        if self.sampled.is_some() || self.weights.is_none() && self.view.time.is_none() {
            return self.short_link();
        }
        let mut bytes = versioned(self.version(), &Self { weights: None, ..self.clone() }).into_bytes();
        if let Some(stack) = &self.weights {
            bytes.push(0);
            let rows = if stack.has_affine_splines() { stack.rows() } else { stack.plain_rows() };
            rows.iter().for_each(|row| write_row(row, &mut bytes));
        }
        fragment(self.version(), "", &bytes)
    }

    /// The JSON without the fields of the model and the view that have their default values.
    fn brief_json(&self) -> String {
        let mut json: Value = self.to_json().parse().unwrap_or_default();
        let defaults = json!(Architecture::default());
        if let Some(fields) = json["model"].as_object_mut() {
            fields.retain(|name, value| defaults.get(name) != Some(value));
        }
        json["view"] = self.view.brief().into();
        json.to_string()
    }
}

impl Lecture {
    /// After the JSON, each scene in turn has a byte that says whether its weights follow.
    pub fn link(&self) -> String {
        let (mut bare, mut weights) = (self.clone(), vec![0]);
        for scene in bare.steps_mut().flat_map(Step::scenes_mut) {
            let rows = scene.weights.take().map(|stack| stack.rows());
            weights.push(rows.is_some().into());
            rows.iter().flatten().for_each(|row| write_row(row, &mut weights));
        }
        fragment(2, "", &[bare.to_json().into_bytes(), weights].concat())
    }

    /// The link without the weights that training would find again.
    pub fn short_link(&self) -> String {
        let mut short = self.clone();
        for step in short.steps_mut().filter(|step| !step.locks.contains(&Lock::Training)) {
            step.scenes_mut().filter(|scene| !scene.training.paused).for_each(|scene| scene.weights = None);
        }
        short.link()
    }
}

fn fragment(version: u32, prefix: &str, bytes: &[u8]) -> String {
    format!("#v{version}.{prefix}{}", URL_SAFE_NO_PAD.encode(compress_to_vec_zlib(bytes, 9)))
}

/// What follows the last `#` of a link, without what mail and chat add to it.
pub(super) fn fragment_of(text: &str) -> String {
    // Mail wraps and quotes long lines. Chat shortens a link with an ellipsis, or takes in the stop after it.
    let fragment = text.rsplit('#').next().unwrap_or(text).to_owned();
    let fragment =
        ["%20", "%0A", "%0D", "%E2%80%A6", ">"].iter().fold(fragment, |text, noise| text.replace(noise, ""));
    fragment.split_whitespace().collect::<String>().trim_end_matches(['.', ',', ';', ')', '…']).into()
}

/// The scene in a fragment, or `None` if the fragment is not of this form.
pub(super) fn read(fragment: &str) -> Option<Result<SceneOrLecture, Refusal>> {
    let rest = fragment.strip_prefix('v')?;
    let (version, rest) = rest.split_once('.').unwrap_or((rest, ""));
    Some(check::supported(version.parse().ok()?).and_then(|()| match rest.split_once('.') {
        Some((preset, payload)) => {
            let mut scene = unpack(payload)?.into_scene()?;
            scene.target.shapes = presets::named(preset)?.target.shapes;
            Ok(scene.into())
        }
        None if presets().iter().any(|preset| preset.name.starts_with(rest)) => Err(CUT_OFF.into()),
        None => unpack(rest),
    }))
}

fn unpack(payload: &str) -> Result<SceneOrLecture, Refusal> {
    // Most cuts leave an incomplete group of base64. Without that group, the decompressor can tell a cut from
    // other damage.
    let whole_groups = &payload.as_bytes()[..payload.len() / 4 * 4];
    let packed = URL_SAFE_NO_PAD.decode(payload).or_else(|_| URL_SAFE_NO_PAD.decode(whole_groups));
    let packed = packed.map_err(|_| DAMAGED)?;
    check_unpacked_size(&packed)?;
    let bytes = decompress_to_vec_zlib(&packed).map_err(|error| match error.status {
        TINFLStatus::FailedCannotMakeProgress | TINFLStatus::NeedsMoreInput => CUT_OFF,
        _ => DAMAGED,
    })?;
    let mut parts = bytes.splitn(2, |&byte| byte == 0);
    let json = str::from_utf8(parts.next().unwrap_or_default()).map_err(|_| DAMAGED)?;
    let mut opened = SceneOrLecture::from_json(json)?;
    let Some(mut numbers) = parts.next() else { return Ok(opened) };
    match &mut opened {
        SceneOrLecture::Scene(scene) => read_weights(scene, &mut numbers)?,
        SceneOrLecture::Lecture(lecture) => {
            for scene in lecture.steps_mut().flat_map(Step::scenes_mut) {
                if *numbers.split_off_first().ok_or(DAMAGED)? > 0 {
                    read_weights(scene, &mut numbers)?;
                }
            }
        }
    }
    if numbers.is_empty() { Ok(opened) } else { Err(DAMAGED.into()) }
}

fn read_weights(scene: &mut Scene, numbers: &mut &[u8]) -> Result<(), Refusal> {
    let mut stack = scene.fresh_stack();
    // Where a scene's weights are all that is left, their length tells whether the splines have affine parts.
    let mut rest = *numbers;
    match read_rows(&stack.plain_rows(), &mut rest).filter(|_| rest.is_empty()) {
        Some(rows) => {
            stack.set_plain_rows(&rows);
            *numbers = rest;
        }
        None => stack.set_rows(&read_rows(&stack.rows(), numbers).ok_or(DAMAGED)?),
    }
    scene.weights = Some(stack);
    check::scene(scene)
}

/// Measures the unpacked size in one small reused window, because WebAssembly never gives back memory that it
/// has taken.
fn check_unpacked_size(mut packed: &[u8]) -> Result<(), Refusal> {
    let mut state = DecompressorOxide::new();
    let mut window = vec![0; TINFL_LZ_DICT_SIZE];
    let mut size = 0;
    loop {
        let (status, read, written) =
            decompress(&mut state, packed, &mut window, 0, TINFL_FLAG_PARSE_ZLIB_HEADER);
        packed = &packed[read..];
        size += written;
        check::size(size)?;
        if status != TINFLStatus::HasMoreOutput {
            return Ok(());
        }
    }
}

/// A row is its unit as an `f32`, then each number as an `i16` count of units, less the count before it.
fn write_row(row: &[f32], bytes: &mut Vec<u8>) {
    let largest = row.iter().fold(0.0, |largest: f32, value| largest.max(value.abs()));
    // A floor on the unit keeps the differences of small rows small, which compresses well.
    let unit = largest.max(4.0) / f32::from(i16::MAX);
    bytes.extend(unit.to_le_bytes());
    let mut previous = 0;
    for count in row.iter().map(|value| (value / unit).round() as i16) {
        bytes.extend(count.wrapping_sub(previous).to_le_bytes());
        previous = count;
    }
}

/// Rows of the same lengths as these, if the bytes hold exactly that much.
fn read_rows(like: &[Vec<f32>], bytes: &mut &[u8]) -> Option<Vec<Vec<f32>>> {
    like.iter().map(|row| read_row(row.len(), bytes)).collect()
}

fn read_row(length: usize, bytes: &mut &[u8]) -> Option<Vec<f32>> {
    let (unit, differences) = bytes.split_off(..4 + 2 * length)?.split_first_chunk()?;
    let mut count: i16 = 0;
    let value = |&difference: &[u8; 2]| {
        count = count.wrapping_add(i16::from_le_bytes(difference));
        // Rounding can carry a weight that was at the limit just past it.
        (f32::from(count) * f32::from_le_bytes(*unit)).clamp(-WEIGHT_LIMIT, WEIGHT_LIMIT)
    };
    Some(differences.as_chunks().0.iter().map(value).collect())
}
