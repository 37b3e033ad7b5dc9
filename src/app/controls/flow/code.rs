//! The Code view: the flow on the stage as PyTorch, with the line of the current layer marked.

use crate::app::controls::html::{Html, html};
use crate::app::controls::readout::Readout;
use crate::app::state::State;
use crate::app::view::Tab;
use crate::pytorch::Listing;

/// The layer that is playing or has just played. At the base there is none.
fn marked_layer(state: &State) -> Option<usize> {
    let stage = state.context();
    let played = stage.played_stack();
    (stage.time > 0.0 && state.derived.is_playground())
        .then(|| played.swing(stage.time).unwrap_or_else(|| played.current(stage.time)))
}

fn flow_markup(Listing { flow, lines, .. }: &Listing, layer: Option<usize>) -> Html {
    let line = |(index, line): (usize, &str)| match layer.filter(|&layer| lines.get(layer) == Some(&index)) {
        Some(layer) => html!("<mark data-layer=\"layers[{layer}]\">{line}</mark>", layer, line),
        None => html!("{line}\n", line),
    };
    flow.lines().enumerate().map(line).collect()
}

/// Escaping would make spaces of the line breaks, so each line is written by itself.
fn listing(code: &str) -> Html {
    html!("<pre>{lines}</pre>", lines = Html::from_iter(code.lines().map(|line| html!("{line}\n", line))))
}

/// The couplings are written out, and each helper is folded to its first line.
fn rest_markup(Listing { layer_classes, helpers, .. }: &Listing) -> Html {
    let folded = |helper: &&str| {
        let (head, body) = helper.split_at(helper.find(":\n").map_or(helper.len(), |colon| colon + 2));
        html!("<details><summary>{head}</summary>{body}</details>", head, body = listing(body))
    };
    layer_classes.iter().map(|class| listing(class)).chain(helpers.iter().map(folded)).collect()
}

pub fn read(state: &State, out: &mut Readout) {
    let (mut flow, mut rest, mut refusal) = (Html::default(), Html::default(), None);
    if state.tab == Tab::Code {
        match state.torch_flow().map(|flow| flow.listing()) {
            Ok(listing) => (flow, rest) = (flow_markup(&listing, marked_layer(state)), rest_markup(&listing)),
            Err(words) => refusal = Some(words),
        }
    }
    out.markup("code-flow", flow);
    out.markup("code-rest", rest);
    out.present("has-code", refusal.is_none());
    out.text("code-refusal", refusal.unwrap_or_default());
}
