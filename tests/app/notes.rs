//! The speaker's notes stay with their author, and a picture stays with its step.

use warpweft::app::Included;
use warpweft::app::action::{SceneAction, WritingAction};
use warpweft::scene::SceneOrLecture;

use crate::rig::Rig;

const NOTES: &str = "# Talk\n\n## Question\n\nWhat is it? <!-- secret one -->\n\n\
    ```warpweft\n{ \"notes\": \"secret two\", \"goal\": { \"kl\": 0.1 } }\n```\n\n## End\n\n$\\z$";
const DOT: &str = "data:image/png;base64,AAAA";

fn lecturer() -> Rig {
    let mut rig = Rig::new("moons");
    rig.act(SceneAction::Open(NOTES.into()));
    rig
}

fn secrets(text: &str) -> usize {
    SceneOrLecture::open(text).unwrap().to_json().matches("secret").count()
}

#[test]
fn the_class_is_sent_no_notes() {
    let rig = lecturer();
    let state = rig.app.state();
    assert!(rig.markup("words").contains("What is it?") && !rig.markup("words").contains("secret"));
    for included in [Included::default(), Included { work: true, notes: false }] {
        let shared = state.shared(included);
        assert_eq!([shared.to_json(), shared.link(), shared.short_link()].map(|text| secrets(&text)), [0; 3]);
        assert!(!state.shared_lecture(included).unwrap().slides().contains("secret"));
    }
    assert_eq!(secrets(&state.hand_in().unwrap().saved().to_json()), 0);
}

#[test]
fn the_author_keeps_the_notes_and_can_send_them() {
    let mut rig = lecturer();
    assert_eq!(rig.lecture().steps[0].speaker_notes(), "secret two\n\nsecret one");
    assert_eq!(secrets(&rig.app.state().saved().to_json()), 2);
    assert_eq!(secrets(&rig.app.state().markdown().unwrap()), 2);
    rig.press_all(&[["open-share", "https://example.org/"], ["share-as", "link"]]);
    assert!(rig.is_present("can-hold-notes") && secrets(&rig.text("share-text")) == 0);
    rig.press("share-notes", "");
    assert_eq!(secrets(&rig.text("share-text")), 2);
    rig.press_all(&[["close-share", ""], ["open-share", "https://example.org/"]]);
    assert_eq!(secrets(&rig.text("share-text")), 0);
    rig.press("copy-lecture", "");
    assert!(rig.lecture().title.contains("copy") && rig.lecture().has_notes());
}

#[test]
fn opening_the_copy_for_the_class_costs_the_author_no_notes() {
    let mut rig = lecturer();
    let for_class = rig.app.state().shared(Included::default());
    for copy in [for_class.link(), for_class.to_json(), for_class.to_json().replace("What is it?", "Well?")] {
        rig.act(SceneAction::Open(copy));
        assert_eq!(rig.lecture().steps[0].speaker_notes(), "secret two\n\nsecret one");
    }
    assert_eq!(rig.lecture().steps[0].text, "Well?");
}

#[test]
fn a_macro_typed_in_one_step_mends_another() {
    let mut rig = lecturer();
    rig.press_all(&[["write", ""], ["step", "1"]]);
    assert!(rig.markup("words").contains("Unknown command"));
    rig.press_all(&[["step", "0"], ["step-text", r"\def\z{\zeta}"], ["step", "1"]]);
    assert!(rig.markup("words").contains("ζ"));
}

#[test]
fn a_picture_stands_after_the_cursors_line_and_goes_along_only_while_it_is_shown() {
    let mut rig = lecturer();
    rig.press_all(&[["write", ""], ["step-text", "𝐱 é\nnext"]]);
    rig.act(WritingAction::AddPicture { data: DOT.into(), words: "a [dot]".into(), at: 1 });
    let text = rig.lecture().steps[0].text.clone();
    assert!(text.starts_with("𝐱 é\n\n![a  dot](picture-") && text.ends_with(")\n\nnext"), "{text}");
    let student = Rig::new(&rig.app.state().shared(Included::default()).link());
    assert!(student.markup("words").contains(&format!("<img src=\"{DOT}\"")));
    rig.press("step-text", &format!("<!-- {text} -->"));
    assert!(!rig.app.state().shared(Included::default()).to_json().contains(DOT));
    assert!(rig.app.state().saved().to_json().contains(DOT));
}
