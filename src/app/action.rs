//! Every input, as one type.

use serde::de::DeserializeOwned;
use serde_aux::serde_introspection::serde_introspect;
use serde_json::{Value, json};

pub use crate::app::controls::exhibit::ExhibitAction;
pub use crate::app::controls::files::gallery::GalleryAction;
pub use crate::app::controls::files::imports::ImportAction;
pub use crate::app::controls::files::scenes::SceneAction;
pub use crate::app::controls::files::share::ShareAction;
pub use crate::app::controls::files::table::TableAction;
pub use crate::app::controls::files::yours::YoursAction;
pub use crate::app::controls::flow::layer::LayerAction;
pub use crate::app::controls::flow::layer_list::LayerListAction;
pub use crate::app::controls::flow::model::ModelAction;
pub use crate::app::controls::flow::training::TrainingAction;
pub use crate::app::controls::host::HostAction;
pub use crate::app::controls::lectures::builds::BuildAction;
pub use crate::app::controls::lectures::clicker::ClickerAction;
pub use crate::app::controls::lectures::exercise::ExerciseAction;
pub use crate::app::controls::lectures::lecture::LectureAction;
pub use crate::app::controls::lectures::marking::MarkingAction;
pub use crate::app::controls::lectures::present::PresentAction;
pub use crate::app::controls::lectures::step_marks::StepMarkAction;
pub use crate::app::controls::lectures::writing::WritingAction;
pub use crate::app::controls::stage::camera::CameraAction;
pub use crate::app::controls::stage::carried::CarriedAction;
pub use crate::app::controls::stage::pen::PenAction;
pub use crate::app::controls::stage::playback::PlaybackAction;
pub use crate::app::controls::stage::pointer::PointerAction;
pub use crate::app::controls::stage::target::TargetAction;
pub use crate::app::controls::stage::view::ViewAction;
use crate::app::state::State;
use crate::scene::Refusal;

#[derive(derive_more::From)]
pub enum Action {
    Playback(PlaybackAction),
    View(ViewAction),
    Camera(CameraAction),
    Carried(CarriedAction),
    Target(TargetAction),
    Pen(PenAction),
    Import(ImportAction),
    Table(TableAction),
    Model(ModelAction),
    Training(TrainingAction),
    Layer(LayerAction),
    LayerList(LayerListAction),
    Exhibit(ExhibitAction),
    Scene(SceneAction),
    Lecture(LectureAction),
    Clicker(ClickerAction),
    Present(PresentAction),
    Writing(WritingAction),
    Build(BuildAction),
    StepMark(StepMarkAction),
    Exercise(ExerciseAction),
    Marking(MarkingAction),
    Gallery(GalleryAction),
    Yours(YoursAction),
    Share(ShareAction),
    Host(HostAction),
    Pointer(PointerAction),
}

/// The actions of one file of `controls`: their names, and how to read one of them.
struct Group {
    names: fn() -> &'static [&'static str],
    read: fn(Value) -> Option<Action>,
}

const fn group<T: DeserializeOwned + Into<Action>>() -> Group {
    Group { names: serde_introspect::<T>, read: |reading| T::deserialize(reading).ok().map(T::into) }
}

/// All that a control can name. The host and the pointer are no controls.
const GROUPS: &[Group] = &[
    group::<PlaybackAction>(),
    group::<ViewAction>(),
    group::<CameraAction>(),
    group::<CarriedAction>(),
    group::<TargetAction>(),
    group::<PenAction>(),
    group::<ImportAction>(),
    group::<TableAction>(),
    group::<ModelAction>(),
    group::<TrainingAction>(),
    group::<LayerAction>(),
    group::<LayerListAction>(),
    group::<ExhibitAction>(),
    group::<SceneAction>(),
    group::<LectureAction>(),
    group::<ClickerAction>(),
    group::<PresentAction>(),
    group::<WritingAction>(),
    group::<BuildAction>(),
    group::<StepMarkAction>(),
    group::<ExerciseAction>(),
    group::<MarkingAction>(),
    group::<GalleryAction>(),
    group::<YoursAction>(),
    group::<ShareAction>(),
];

impl Action {
    /// The name of every action that a control can take. It is a variant's, in kebab case.
    pub fn names() -> impl Iterator<Item = &'static str> {
        GROUPS.iter().flat_map(|group| (group.names)()).copied()
    }

    /// The action that a control names in `data-do`, with the control's value. A control in a list adds its index, as
    /// in `parameter:2`.
    pub fn parse(control: &str, value: &str) -> Result<Self, Refusal> {
        let (name, index) =
            control.split_once(':').map_or((control, None), |(name, index)| (name, Some(index)));
        let group = GROUPS.iter().find(|group| (group.names)().contains(&name));
        let group = group.ok_or_else(|| format!("There is no control “{name:.30}”."))?;
        // A control's value is always text, where its action may take nothing, text or a number.
        let readings = match index {
            Some(index) => vec![json!({ name: [index.parse::<usize>().ok(), value] })],
            None => {
                let number = value.parse::<Value>().unwrap_or_else(|_| value.parse::<f64>().ok().into());
                vec![json!(name), json!({ name: value }), json!({ name: number })]
            }
        };
        let action = readings.into_iter().find_map(group.read);
        action.ok_or_else(|| format!("The control “{control}” cannot take “{value:.30}”."))
    }

    pub(super) fn apply(self, state: &mut State) -> Result<(), Refusal> {
        match self {
            Self::Playback(action) => action.apply(state),
            Self::View(action) => action.apply(state)?,
            Self::Camera(action) => action.apply(state),
            Self::Layer(action) => action.apply(state),
            Self::LayerList(action) => action.apply(state)?,
            Self::Carried(action) => action.apply(state)?,
            Self::Target(action) => action.apply(state)?,
            Self::Pen(action) => action.apply(state)?,
            Self::Import(action) => action.apply(state)?,
            Self::Table(action) => action.apply(state)?,
            Self::Model(action) => action.apply(state)?,
            Self::Training(action) => action.apply(state)?,
            Self::Exhibit(action) => action.apply(state)?,
            Self::Scene(action) => action.apply(state)?,
            Self::Lecture(action) => action.apply(state)?,
            Self::Clicker(action) => action.apply(state)?,
            Self::Present(action) => action.apply(state)?,
            Self::Build(action) => action.apply(state)?,
            Self::StepMark(action) => action.apply(state)?,
            Self::Writing(action) => action.apply(state)?,
            Self::Exercise(action) => action.apply(state)?,
            Self::Gallery(action) => action.apply(state)?,
            Self::Yours(action) => action.apply(state)?,
            Self::Share(action) => action.apply(state)?,
            Self::Marking(action) => action.apply(state)?,
            Self::Pointer(action) => action.apply(state)?,
            Self::Host(action) => action.apply(state)?,
        }
        Ok(())
    }
}
