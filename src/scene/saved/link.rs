//! Scenes as URL fragments: `#v3.` and then, in zlib and URL-safe base64, the JSON without weights, a zero byte, and
//! the weights in binary. docs/reference/format.md specifies them.

use base64::Engine;
use base64::alphabet::URL_SAFE;
use base64::engine::GeneralPurpose;
use base64::engine::general_purpose::NO_PAD;
use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::core::inflate_flags::TINFL_FLAG_PARSE_ZLIB_HEADER;
use miniz_oxide::inflate::core::{DecompressorOxide, TINFL_LZ_DICT_SIZE, decompress};
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib};
use serde_json::{Value, json};

use super::rounded_rows::{read_rounded_row, write_rounded_row};
use super::{SavedLecture, SavedModel, SavedScene, SceneOrLecture, VERSION, extends, migrate};
use crate::flow::Stack;
use crate::scene::{Lock, Refusal, Step, check, check_file_size, presets};

/// Words that follow a link in a list are read with it, so its last letter may stand for no whole byte.
const BASE64: GeneralPurpose = GeneralPurpose::new(&URL_SAFE, NO_PAD.with_decode_allow_trailing_bits(true));

/// The byte before each scene's weights, which says how they are written.
const NO_WEIGHTS: u8 = 0;
const ROUNDED: u8 = 1;
const EXACT: u8 = 2;

/// Mail and slide tools take a link of this many characters, with the page's own address before it.
const HANDY_LENGTH: usize = 7850;

/// How weights are written.
#[derive(Clone, Copy)]
enum Precision {
    /// With smooth rows in units this many times as large as the finest.
    Rounded(f32),
    Exact,
}

const DAMAGED: &str = "This link is damaged: part of it has been changed. Copy it again from its source.";
const CUT_OFF: &str =
    "This link is cut off before its end. Copy the whole of it, or open the scene’s file instead.";

impl SavedScene {
    /// The fragment without the time, and without weights that training finds again. It names a preset and leaves
    /// out default values, since a QR code with fewer modules reads from further away.
    pub fn short_link(&self) -> String {
        let shortened = |whole: &Self| {
            let mut scene = Self { sampled: None, ..whole.without_reproducible_weights() };
            scene.view.time = None;
            scene
        };
        let mut scene = shortened(self);
        if Step::named(&self.lesson).is_some_and(|step| shortened(&step.lesson_scene()) == scene) {
            return format!("#{}", self.lesson);
        }
        if scene.weights.is_some() {
            return scene.link();
        }
        let Some(name) = self.target.preset() else {
            return fragment("", scene.brief_json().as_bytes());
        };
        if presets::named(name).as_ref() == Ok(&scene) {
            return format!("#{name}");
        }
        scene.target.shapes.clear();
        fragment(&format!("{name}."), scene.brief_json().as_bytes())
    }

    /// The fragment, `#…`, that restores this scene. A sampled flow is too long for one, and is left out.
    pub fn link(&self) -> String {
        if self.sampled.is_some() || self.weights.is_none() && self.view.time.is_none() {
            return self.short_link();
        }
        let json = Self { weights: None, ..self.clone() }.to_json();
        let rounded = |coarseness: f32| {
            let mut bytes = [json.as_bytes(), &[0]].concat();
            write_weights(self.weights.as_ref(), Precision::Rounded(coarseness), &mut bytes);
            fragment("", &bytes)
        };
        // Weights are rounded further only where that makes the link handy.
        let finest = rounded(1.0);
        let coarser = [2.0, 4.0, 8.0, 16.0].into_iter().map(rounded);
        let may_fit = (HANDY_LENGTH..3 * HANDY_LENGTH).contains(&finest.len());
        coarser.take(if may_fit { 4 } else { 0 }).find(|link| link.len() < HANDY_LENGTH).unwrap_or(finest)
    }

    /// The fragment without its `#`, with the weights as they are. It is a third as long as the JSON.
    pub(super) fn exact_link(&self) -> String {
        let mut bytes = [Self { weights: None, ..self.clone() }.to_json().as_bytes(), &[0]].concat();
        write_weights(self.weights.as_ref(), Precision::Exact, &mut bytes);
        fragment("", &bytes).split_off(1)
    }

    /// The JSON without the fields of the model and the view that have their default values.
    fn brief_json(&self) -> String {
        let mut json: Value = self.to_json().parse().unwrap_or_default();
        let defaults = json!(SavedModel::default());
        if let Some(fields) = json["model"].as_object_mut() {
            fields.retain(|name, value| defaults.get(name) != Some(value));
        }
        json["view"] = self.view.brief().into();
        json.to_string()
    }
}

impl SavedLecture {
    /// The weights of a hand-in are exact, so that it scores as its student saw, to the last digit.
    pub fn link(&self) -> String {
        let precision = if self.student.is_empty() { Precision::Rounded(1.0) } else { Precision::Exact };
        let (mut bare, mut weights) = (self.clone(), vec![0]);
        _ = bare.visit_scenes(|_, scene| {
            write_weights(scene.weights.take().as_ref(), precision, &mut weights);
            Ok(())
        });
        fragment("", &[bare.to_json().into_bytes(), weights].concat())
    }

    /// The link without the weights that training would find again. An exercise must not train itself.
    pub fn short_link(&self) -> String {
        let mut short = self.clone();
        _ = short.visit_scenes(|index, scene| {
            let step = &self.lecture.steps[index];
            if step.goal.is_none() && !step.locks.contains(&Lock::Training) {
                *scene = scene.without_reproducible_weights();
            }
            Ok(())
        });
        short.link()
    }
}

fn fragment(prefix: &str, bytes: &[u8]) -> String {
    format!("#v{VERSION}.{prefix}{}", BASE64.encode(compress_to_vec_zlib(bytes, 9)))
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
    let version = version.parse().ok()?;
    Some(check::supported(version).and_then(|()| match rest.split_once('.') {
        Some((preset, payload)) => {
            let mut scene = unpack(payload, version)?.into_scene()?;
            scene.target.shapes = presets::named(preset)?.target.shapes;
            Ok(scene.into())
        }
        None if presets().iter().any(|preset| preset.name.starts_with(rest)) => Err(CUT_OFF.into()),
        None => unpack(rest, version),
    }))
}

/// Whether a link's scene extends another in its turn.
pub(super) fn extends_another(link: &str) -> bool {
    let bytes = unpacked(fragment_of(link).rsplit('.').next().unwrap_or_default());
    bytes.is_ok_and(|bytes| String::from_utf8_lossy(&bytes).contains(extends::FIELD))
}

fn unpacked(payload: &str) -> Result<Vec<u8>, Refusal> {
    // A last letter alone holds no byte. Without it, the decompressor can tell a cut from other damage.
    let letters = &payload.as_bytes()[..payload.len() - usize::from(payload.len() % 4 == 1)];
    let packed = BASE64.decode(letters).map_err(|_| DAMAGED)?;
    check_unpacked_size(&packed)?;
    Ok(decompress_to_vec_zlib(&packed).map_err(|error| match error.status {
        TINFLStatus::FailedCannotMakeProgress | TINFLStatus::NeedsMoreInput => CUT_OFF,
        _ => DAMAGED,
    })?)
}

fn unpack(payload: &str, version: u32) -> Result<SceneOrLecture, Refusal> {
    let bytes = unpacked(payload)?;
    let mut parts = bytes.splitn(2, |&byte| byte == 0);
    let json = str::from_utf8(parts.next().unwrap_or_default()).map_err(|_| DAMAGED)?;
    let mut opened = SceneOrLecture::from_json(json)?;
    let Some(mut numbers) = parts.next() else { return Ok(opened) };
    match &mut opened {
        SceneOrLecture::Scene(scene) if migrate::is_old(version) => read_old_weights(scene, &mut numbers)?,
        SceneOrLecture::Scene(scene) => read_weights(scene, &mut numbers)?,
        SceneOrLecture::Lecture(saved) => saved.visit_scenes(|_, scene| read_weights(scene, &mut numbers))?,
    }
    if numbers.is_empty() { Ok(opened) } else { Err(DAMAGED.into()) }
}

fn write_weights(stack: Option<&Stack>, precision: Precision, bytes: &mut Vec<u8>) {
    let Some(rows) = stack.map(Stack::rows) else { return bytes.push(NO_WEIGHTS) };
    match precision {
        Precision::Rounded(coarseness) => {
            bytes.push(ROUNDED);
            rows.iter().for_each(|row| write_rounded_row(row, coarseness, bytes));
        }
        Precision::Exact => {
            bytes.push(EXACT);
            bytes.extend(rows.iter().flatten().flat_map(|weight| weight.to_le_bytes()));
        }
    }
}

fn read_weights(scene: &mut SavedScene, bytes: &mut &[u8]) -> Result<(), Refusal> {
    match bytes.split_off_first() {
        Some(&NO_WEIGHTS) => Ok(()),
        Some(&ROUNDED) => read_rows(scene, bytes, read_rounded_row),
        Some(&EXACT) => read_rows(scene, bytes, read_exact_row),
        _ => Err(DAMAGED.into()),
    }
}

/// The weights of an old link's one scene are rounded, and have no byte before them.
fn read_old_weights(scene: &mut SavedScene, bytes: &mut &[u8]) -> Result<(), Refusal> {
    let mut rest = *bytes;
    scene.weights = migrate::plain_link_weights(&scene.fresh_stack(), |lengths| {
        let rows: Option<_> = lengths.iter().map(|&length| read_rounded_row(length, &mut rest)).collect();
        rows.filter(|_| rest.is_empty())
    });
    if scene.weights.is_none() {
        return read_rows(scene, bytes, read_rounded_row);
    }
    *bytes = rest;
    check::scene(scene)
}

fn read_rows(
    scene: &mut SavedScene,
    bytes: &mut &[u8],
    read_row: fn(usize, &mut &[u8]) -> Option<Vec<f32>>,
) -> Result<(), Refusal> {
    let mut stack = scene.fresh_stack();
    let rows: Option<Vec<_>> = stack.rows().iter().map(|row| read_row(row.len(), bytes)).collect();
    stack.set_rows(&rows.ok_or(DAMAGED)?);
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
        check_file_size(size)?;
        if status != TINFLStatus::HasMoreOutput {
            return Ok(());
        }
    }
}

fn read_exact_row(length: usize, bytes: &mut &[u8]) -> Option<Vec<f32>> {
    Some(bytes.split_off(..4 * length)?.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect())
}
