//! An exhibit's parameters, which the panel shows as sliders and menus. A scene stores their values as `dials`.

use super::ExhibitInfo;
use crate::draw::rounded;
use crate::scene::{ExhibitConfig, ParameterValue, Parameters, Refusal, Scene};

pub struct Parameter {
    /// As saved in a scene, so it can never change.
    pub name: &'static str,
    pub label: &'static str,
    pub scale: Scale,
}

/// Each range is the least, the default and the greatest value.
pub enum Scale {
    /// With the size of a step.
    Even([f64; 3], f64),
    Logarithmic([f64; 3]),
    /// Whole numbers, on a logarithmic slider.
    Count([f64; 3]),
    /// Names as saved, with their labels. The first is the default.
    Choice(&'static [(&'static str, &'static str)]),
    /// The model's own couplings.
    Couplings,
}

impl Parameter {
    pub const COUPLINGS: Self = Self { name: "couplings", label: "Couplings", scale: Scale::Couplings };

    fn range(&self) -> [f64; 3] {
        match self.scale {
            Scale::Even(range, _) | Scale::Logarithmic(range) | Scale::Count(range) => range,
            Scale::Couplings => [1.0, 0.0, crate::flow::MAX_COUPLINGS as f64],
            Scale::Choice(_) => [0.0; 3],
        }
    }

    pub fn number(&self, scene: &Scene) -> f64 {
        let [least, default, greatest] = self.range();
        match (&self.scale, scene.exhibit().parameters.get(self.name)) {
            (Scale::Couplings, _) => scene.model.regular().couplings as f64,
            (_, Some(ParameterValue::Number(number))) => number.clamp(least, greatest),
            _ => default,
        }
    }

    pub fn count(&self, scene: &Scene) -> usize {
        self.number(scene).round() as usize
    }

    /// The saved name and the label of what is chosen.
    fn chosen(&self, config: &ExhibitConfig) -> (&'static str, &'static str) {
        let Scale::Choice(options) = self.scale else { return ("", "") };
        let set = config.parameters.get(self.name);
        let is_set =
            |option: &&(&str, &str)| matches!(set, Some(ParameterValue::Choice(name)) if name == option.0);
        *options.iter().find(is_set).unwrap_or(&options[0])
    }

    pub fn choice(&self, scene: &Scene) -> &'static str {
        self.choice_in(scene.exhibit())
    }

    pub fn choice_in(&self, config: &ExhibitConfig) -> &'static str {
        self.chosen(config).0
    }

    /// The setting as a person reads it.
    pub fn reading(&self, scene: &Scene) -> String {
        match self.scale {
            Scale::Choice(_) => self.chosen(scene.exhibit()).1.into(),
            Scale::Logarithmic(_) => rounded(self.number(scene)),
            Scale::Even(_, step) if step < 1.0 => format!("{:.2}", self.number(scene)).replace('-', "−"),
            _ => self.count(scene).to_string(),
        }
    }

    /// Where a value lies on the slider. Logarithmic ones count in powers of ten, or of two for whole numbers.
    fn place(&self, value: f64) -> f64 {
        match self.scale {
            Scale::Logarithmic(_) => value.log10(),
            Scale::Count(_) => value.log2(),
            _ => value,
        }
    }

    /// The least and greatest position of its slider, and a step.
    pub fn slider(&self) -> [f64; 3] {
        let ([least, _, greatest], step) = match self.scale {
            Scale::Even(range, step) => (range, step),
            Scale::Couplings => (self.range(), 1.0),
            _ => (self.range(), 0.25),
        };
        [self.place(least), self.place(greatest), step]
    }

    /// The value of its control.
    pub fn position(&self, scene: &Scene) -> String {
        match self.scale {
            Scale::Choice(_) => self.choice(scene).into(),
            _ => self.place(self.number(scene)).to_string(),
        }
    }

    /// The setting for a value of its control.
    pub fn setting(&self, position: &str) -> ParameterValue {
        let Some(position) = position.parse().ok().filter(|number: &f64| number.is_finite()) else {
            return ParameterValue::Choice(position.into());
        };
        let [least, _, greatest] = self.range();
        let number = match self.scale {
            Scale::Logarithmic(_) => 10_f64.powf(position),
            Scale::Count(_) => (position * std::f64::consts::LN_2).exp().round(),
            _ => position,
        };
        ParameterValue::Number(number.max(least).min(greatest))
    }

    /// Its setting in a scene, as a build would name it. The model's couplings are no setting of an exhibit.
    pub fn value(&self, scene: &Scene) -> Option<ParameterValue> {
        match self.scale {
            Scale::Couplings => None,
            Scale::Choice(_) => Some(ParameterValue::Choice(self.choice(scene).into())),
            _ => Some(ParameterValue::Number(self.number(scene))),
        }
    }

    /// The setting `share` of the way along its slider from one to another. A menu changes at once.
    pub fn between(&self, from: &ParameterValue, to: &ParameterValue, share: f64) -> ParameterValue {
        let (&ParameterValue::Number(from), &ParameterValue::Number(end), ..1.0) = (from, to, share) else {
            return to.clone();
        };
        let ([least, _, step], [from, end]) = (self.slider(), [from, end].map(|value| self.place(value)));
        let position = from + (end - from) * share;
        // Only a logarithmic scale may stand between the slider's steps, since the others may count something.
        let is_smooth = matches!(self.scale, Scale::Logarithmic(_));
        let stepped = least + ((position - least) / step).round() * step;
        self.setting(&if is_smooth { position } else { stepped }.to_string())
    }

    pub fn check(&self, scene: &Scene) -> Result<(), Refusal> {
        let [least, _, greatest] = self.range();
        let name = self.name;
        match (&self.scale, scene.exhibit().parameters.get(name)) {
            (_, None) => Ok(()),
            (Scale::Couplings, _) => Err(format!("“{name}” is set in the scene’s model.")),
            (Scale::Choice(_), Some(ParameterValue::Choice(chosen))) if chosen == self.choice(scene) => {
                Ok(())
            }
            (Scale::Choice(options), _) => {
                let names: Vec<&str> = options.iter().map(|option| option.0).collect();
                Err(format!("The parameter “{name}” must be one of {}.", names.join(", ")))
            }
            (_, Some(ParameterValue::Number(number))) if (least..=greatest).contains(number) => Ok(()),
            _ => Err(format!("The parameter “{name}” must be a number between {least} and {greatest}.")),
        }
    }
}

/// The settings of all the parameters that a scene's exhibit has.
pub fn parameters_of(scene: &Scene) -> Parameters {
    let mut values = Parameters::default();
    for parameter in ExhibitInfo::of(scene).parameters {
        parameter.value(scene).into_iter().for_each(|value| values.set(parameter.name, value));
    }
    values
}
