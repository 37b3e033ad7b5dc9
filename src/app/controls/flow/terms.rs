//! The fields in which a layer's terms are typed: a coupling's s and t as formulas, and any other layer's numbers.

use super::layer::has_curves;
use crate::app::controls::readout::Readout;
use crate::app::document::UndoStep;
use crate::app::state::State;
use crate::app::view::TypedTerm;
use crate::flow::{Coupling, Layer, LayerSpec, WEIGHT_LIMIT, formula};
use crate::scene::Refusal;

/// The most terms that a layer has.
const FIELDS: usize = 4;
/// A curve still follows its formula if it is this near at every knot. A link rounds weights by less.
const AGREEMENT: f32 = 2e-3;
/// A curve that strays further than this from its formula between two knots gets a note.
const VISIBLE_GAP: f64 = 0.1;

fn names(layer: &Layer) -> &'static [&'static str] {
    match layer {
        Layer::Coupling(coupling) if has_curves(coupling) => coupling.family().profile().curves,
        Layer::Rotation { .. } => &["angle"],
        Layer::Linear(_) => &["angle", "a", "b", "shear"],
        Layer::Scale(_) | Layer::Affine(_) => &["a", "b"],
        _ => &[],
    }
}

/// Which of s and t is in a coupling's field.
fn curve_in(field: usize, coupling: &Coupling) -> usize {
    field + 2 - coupling.family().profile().curves.len()
}

/// Takes what has been typed so far. Text that cannot be read changes no weight, and stays with its cause.
pub fn set(state: &mut State, index: usize, field: usize, text: String) -> Result<(), Refusal> {
    if state.document.is_bypassed(index) {
        return Err("This layer is bypassed. Press Bypass to bring it back before you change it.".into());
    }
    let before = (
        state.document.scene().model.specs().swap_remove(index),
        state.document.stack().layers[index].clone(),
    );
    if field >= names(&before.1).len() {
        return Ok(());
    }
    let typed = typed(before.clone(), field, &text);
    let fault = typed.as_ref().err().cloned().unwrap_or_default();
    let (spec, layer) = typed.unwrap_or(before);
    if state.editor.draft.as_ref().is_none_or(|draft| (draft.index, draft.field) != (index, field)) {
        state.document.close_step();
    }
    // Even a fault stops training, which would otherwise take the field away in mid-word.
    state.document.set_layer(UndoStep::Joined("term"), index, spec, layer.clone())?;
    // The stage goes to the layer's end, where all that it does can be seen.
    state.editor.layer = Some(index);
    state.playback.set_time(index as f64 + 1.0);
    state.editor.draft = Some(TypedTerm { index, field, text, fault, layer });
    Ok(())
}

fn typed(
    (mut spec, mut layer): (LayerSpec, Layer),
    field: usize,
    text: &str,
) -> Result<(LayerSpec, Layer), String> {
    if let Layer::Coupling(coupling) = &layer {
        let (curve, inputs) = (curve_in(field, coupling), coupling.conditioner().inputs());
        let values = formula::values(text, &inputs)?;
        let coupling = with_curve(coupling, curve, &values)?;
        *[&mut spec.s, &mut spec.t][curve] = formula::with_variable(text.trim(), "x");
        // The other curve may have left its formula behind, which must then not stand in this one's way.
        if spec.validate(inputs.len()).is_err() {
            [&mut spec.s, &mut spec.t][1 - curve].clear();
        }
        return Ok((spec, Layer::Coupling(coupling)));
    }
    let values = formula::values(text, &[0.5, 1.5])?;
    if values[0] != values[1] || values[0].abs() > WEIGHT_LIMIT.into() {
        return Err("Write a number between −50 and 50, such as 0.5 or pi/4.".into());
    }
    if let Layer::Rotation { angle } = &mut layer {
        *angle = values[0] as f32;
        spec.angle = *angle;
    } else {
        let mut rows = layer.rows();
        rows[0][field] = values[0] as f32;
        layer.set_rows(&rows);
    }
    Ok((spec, layer))
}

/// The coupling with these values of s or t at its knots, and its other curve as it is.
fn with_curve(coupling: &Coupling, curve: usize, values: &[f64]) -> Result<Coupling, String> {
    let inputs = coupling.conditioner().inputs();
    coupling.clone().with_exact_curves(|knot| {
        let mut curves = coupling.curves(inputs[knot]);
        curves[curve] = values[knot];
        curves
    })
}

/// A number, or a curve's formula for as long as the weights follow it.
fn shown(spec: &LayerSpec, layer: &Layer, field: usize) -> String {
    let number = |value: f32| ((f64::from(value) * 1e3).round() / 1e3 + 0.0).to_string();
    match layer {
        Layer::Coupling(coupling) => {
            let curve = curve_in(field, coupling);
            let text = Some([&*spec.s, &*spec.t][curve]).filter(|text| !text.is_empty()).unwrap_or("0");
            let values = formula::values(text, &coupling.conditioner().inputs());
            let wanted = values.and_then(|values| with_curve(coupling, curve, &values));
            let is_followed = wanted.map(Layer::Coupling).is_ok_and(|wanted| {
                let pairs = wanted.rows().concat().into_iter().zip(layer.rows().concat());
                pairs.map(|(a, b)| (a - b).abs() / a.abs().max(1.0)).all(|gap| gap < AGREEMENT)
            });
            if is_followed { text.into() } else { String::new() }
        }
        Layer::Rotation { angle } => number(*angle),
        _ => number(layer.rows()[0][field]),
    }
}

/// Says where a curve is furthest from its formula, if the knots are too far apart to follow it.
fn gap_note(coupling: &Coupling, field: usize, text: &str) -> Option<String> {
    let (curve, knots) = (curve_in(field, coupling), coupling.conditioner().inputs());
    // Two uneven places in each segment, since a wave could be zero at every knot and half-way between.
    let between =
        knots.windows(2).flat_map(|ends| [0.38, 0.71].map(|along| ends[0] + along * (ends[1] - ends[0])));
    let inputs: Vec<f64> = between.collect();
    let values = formula::values(text, &inputs).ok().filter(|_| !text.is_empty())?;
    let gaps = inputs
        .iter()
        .zip(values)
        .map(|(&input, value)| (input, (coupling.curves(input)[curve] - value).abs() / value.abs().max(1.0)));
    let (input, gap) = gaps.max_by(|one, other| one.1.total_cmp(&other.1))?;
    let (name, count, input) = (["s", "t"][curve], knots.len(), format!("{input:.1}").replace('-', "−"));
    (gap > VISIBLE_GAP)
        .then(|| format!("Near {input}, {name} changes too fast for {count} knots to follow its formula."))
}

pub fn read(state: &State, index: usize, spec: &LayerSpec, out: &mut Readout) {
    let layer = &state.document.stack().layers[index];
    let draft = state.editor.draft.as_ref().filter(|draft| draft.index == index && draft.layer == *layer);
    let variable = if state.context().played_stack().mirrors(index) { "y" } else { "x" };
    let terms: Vec<String> = (0..names(layer).len()).map(|field| shown(spec, layer, field)).collect();
    for field in 0..FIELDS {
        let (control, name) = (format!("term:{field}"), names(layer).get(field));
        let text = match draft.filter(|draft| draft.field == field) {
            Some(draft) => draft.text.clone(),
            None => terms.get(field).map_or(String::new(), |term| formula::with_variable(term, variable)),
        };
        out.present(&control, name.is_some());
        out.text(&control, format!("{} =", formula::with_variable(name.unwrap_or(&""), variable)));
        out.value(&control, text);
    }
    let is_network = layer.coupling().is_some_and(|coupling| coupling.conditioner().mlp().is_some());
    let gap = terms.iter().enumerate().find_map(|(field, term)| gap_note(layer.coupling()?, field, term));
    let note = match layer {
        Layer::Linear(_) => "W shears, scales by eᵃ and eᵇ, then turns by the angle in radians.",
        Layer::Rotation { .. } => "Anticlockwise, in radians.",
        _ if is_network => "To type or drag s and t, choose tables as the conditioner.",
        _ => gap.as_deref().unwrap_or(""),
    };
    out.text("term-note", note);
    out.text("term-fault", draft.map_or("", |draft| &draft.fault));
}
