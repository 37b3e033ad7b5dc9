//! The sentences and formulas that go with the picture.

use super::App;
use super::tools::Tool;
use crate::draw::Trace;
use crate::exhibit::counted;
use crate::flow::{Layer, Plot};
use crate::scene::BoundingBox;

/// With a true minus sign, and no more digits than a reader wants.
fn signed(value: f64) -> String {
    match value.abs() {
        size if size < 0.005 => "+0.00".into(),
        size if size < 1e4 => format!("{value:+.2}").replace('-', "−"),
        _ => if value < 0.0 { "< −9999" } else { "> 9999" }.into(),
    }
}

impl App {
    /// Any other exhibit keeps a time of its own, and the model stands at its end.
    fn current_index(&self) -> usize {
        self.played_stack().current(if self.staged.is_playground {
            self.time()
        } else {
            self.stack.duration()
        })
    }

    /// The coupling whose curves are shown: the current layer, or while mixing the one that comes next.
    pub(super) fn charted_layer(&self) -> usize {
        let current = self.current_index();
        current + usize::from(self.stack.layers[current].coupling().is_none())
    }

    pub(super) fn plot(&self, inputs: &[f64]) -> Plot {
        let coupling = self.stack.layers[self.charted_layer()].coupling();
        coupling.map_or(Plot { curves: Vec::new() }, |coupling| coupling.plot(inputs))
    }

    /// A formula about the charted coupling, in the axes that the picture has.
    pub(super) fn in_picture_axes(&self, formula: &str) -> String {
        let exchange = |letter| match letter {
            'x' => 'y',
            'y' => 'x',
            'ʸ' => 'ˣ',
            _ => letter,
        };
        if self.played_stack().mirrors(self.charted_layer()) {
            formula.chars().map(exchange).collect()
        } else {
            formula.into()
        }
    }

    fn current_layer(&self) -> &Layer {
        &self.stack.layers[self.current_index()]
    }

    pub(super) fn formula(&self) -> String {
        match self.current_layer() {
            layer @ Layer::Coupling(_) => self.in_picture_axes(layer.formula()),
            layer => layer.formula().into(),
        }
    }

    pub(super) fn layer_name(&self) -> String {
        let number = self.stack.layers[..=self.charted_layer()].iter().filter_map(Layer::coupling).count();
        format!(
            "{} {number}",
            if self.current_layer().coupling().is_some() { "Coupling" } else { "Then coupling" }
        )
    }

    pub(super) fn hint(&self) -> &'static str {
        match self.hand.tool {
            Tool::Select if !self.staged.is_playground => self.staged.exhibit.hint(),
            _ if self.shapes().is_empty() => "Draw a target here, or drop a picture or a table.",
            Tool::Blob | Tool::Ring => "Drag outwards from the centre.",
            Tool::Box => "Drag from corner to corner.",
            Tool::Stroke => "Draw freehand.",
            Tool::Probe if self.hand.probe_is_pinned => "Play the layers to ride along. Click to let go.",
            Tool::Probe => "Point anywhere. Click to pin the probe.",
            _ if self.training.slow && !self.training.has_job() => {
                "Slow motion is on. Press Reset to watch it learn."
            }
            _ if self.training.paused => "Training is paused.",
            _ if !self.hand.has_edited && !self.scene.view.marginals => "Drag a shape, and the flow follows.",
            _ => "",
        }
    }

    /// The base's log-density at the probe, each layer's log-determinant, their sum, and the model's log-density.
    pub(super) fn change_of_variables(&self) -> [String; 4] {
        let Some((start, instant)) =
            self.scene.view.probe.and_then(|start| Some((start, self.instant(self.hand.subplot)?)))
        else {
            return Default::default();
        };
        let trace = Trace::of(&instant, start.into());
        let each: Vec<String> = trace.log_dets.iter().map(|&log_det| signed(log_det)).collect();
        [
            signed(trace.log_base),
            each.join(" "),
            signed(trace.log_det()),
            signed(trace.log_base - trace.log_det()),
        ]
    }

    pub(super) fn selection(&self) -> String {
        self.selected().filter(|_| !self.hand.is_busy()).map_or(String::new(), |(index, shape)| {
            let (centre, count, noun) = (BoundingBox::of(shape).centre, self.shapes().len(), shape.noun());
            format!("Selected shape {} of {count}: {noun} at {:.1}, {:.1}.", index + 1, centre.x, centre.y)
        })
    }

    /// For screen readers. It holds still during training, so that it is spoken once.
    pub(super) fn summary(&self, kl: Option<&str>) -> String {
        match kl {
            None => "The target is empty.".into(),
            Some(_) if self.is_training() => "Training.".into(),
            Some(_) if !self.staged.is_playground => self
                .metrics()
                .iter()
                .map(|figure| format!("{}: {}. ", figure.label, figure.reading))
                .collect(),
            Some(kl) => format!(
                "A flow of {} fits a target of {} with a KL divergence of {kl} nats. Zero would be a perfect fit.",
                counted(self.scene.model.couplings, "coupling"),
                counted(self.shapes().len(), "shape"),
            ),
        }
    }
}
