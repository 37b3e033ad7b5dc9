//! What counts as ink in a picture.

use warpweft::density::Shape;
use warpweft::scene::import::{Picture, PictureChoices};

fn painted(width: usize, height: usize, paint: impl Fn(usize, usize) -> [u8; 4]) -> Picture {
    let rgba: Vec<u8> = (0..width * height).flat_map(|index| paint(index % width, index / width)).collect();
    Picture::new(&rgba, width).unwrap()
}

fn counts(picture: &Picture, choices: PictureChoices) -> [usize; 2] {
    picture.ink(choices, None).unwrap().cells().unwrap().counts()
}

fn is_bar(x: usize, y: usize) -> bool {
    (30..60).contains(&x) && (40..50).contains(&y)
}

#[test]
fn the_marks_on_a_badge_are_the_ink_unless_the_whole_badge_is_chosen() {
    let is_disc = |x: usize, y: usize| x.abs_diff(45).pow(2) + y.abs_diff(45).pow(2) < 40 * 40;
    for (ground, mark) in [([10, 40, 120, 255], [255; 4]), ([255; 4], [0, 0, 0, 255])] {
        let badge = painted(90, 90, |x, y| match (is_bar(x, y), is_disc(x, y)) {
            (true, _) => mark,
            (_, true) => ground,
            _ => [0; 4],
        });
        assert_eq!(counts(&badge, PictureChoices::default()), [30, 10]);
        assert_eq!(counts(&badge, PictureChoices { silhouette: true, ..Default::default() }), [79, 79]);
        assert_eq!(counts(&badge, PictureChoices { invert: true, ..Default::default() }), [79, 79]);
    }
    let two_halves =
        painted(90, 90, |x, y| [if x < 55 { 255 } else { 0 }, 0, 0, 255 * u8::from(is_disc(x, y))]);
    assert_eq!(counts(&two_halves, PictureChoices::default()), [79, 79]);
}

#[test]
fn a_shape_stands_out_by_its_hue_alone() {
    let picture = painted(90, 90, |x, y| if is_bar(x, y) { [255, 0, 0, 255] } else { [0, 130, 0, 255] });
    assert_eq!(counts(&picture, PictureChoices::default()), [30, 10]);
}

#[test]
fn small_letters_are_blurred_less_so_that_they_stay_apart() {
    // Strokes six pixels wide, with as much between them.
    let blur_over_stroke = |strokes: usize| {
        let picture = painted(12 * strokes + 12, 50, |x, y| {
            [0, 0, 0, 255 * u8::from(x / 6 % 2 == 1 && (5..45).contains(&y))]
        });
        let Ok(Shape::Ink(ink)) = picture.ink(PictureChoices::default(), Some("l".into())) else { panic!() };
        (ink.blur, ink.blur / (ink.size[0] / (2 * strokes + 1) as f64))
    };
    assert!(blur_over_stroke(30).1 < 0.3);
    assert_eq!(blur_over_stroke(3).0, 0.08);
}
