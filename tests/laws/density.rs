use std::collections::BTreeMap;

use warpweft::density::{BATCH, Base, Cells, Ink, Random, Rectangle, Shape, Stroke, Target, seeded};
use warpweft::flow::{Lane, Point};

use crate::support::{assert_close, lattice, preset, target};

const MIXTURE: &str = r#"[
    {"kind": "blob", "weight": 2, "mean": [1, 1], "sd": [0.5, 0.15], "angle": 0.7},
    {"kind": "box", "weight": 1, "blur": 0.1, "centre": [-1, 1], "size": [2, 0.5], "angle": -0.4},
    {"kind": "stroke", "weight": 3, "blur": 0.12, "points": [[-2, -2], [0, -1], [0, -1], [2, -2.5]]}]"#;

/// Counts samples in coarse cells and compares each count with the density's integral there.
pub fn check_sampler(mut sample: impl FnMut(&mut Random) -> Point, log_density: impl Fn(Point) -> f64) {
    const SAMPLES: usize = 100_000;
    let cell = |point: Point| ((point.x * 2.0).floor() as i32, (point.y * 2.0).floor() as i32);
    let mut cells = BTreeMap::<_, [f64; 2]>::new();
    let (points, area) = lattice(6.0, 480);
    points
        .iter()
        .for_each(|&point| cells.entry(cell(point)).or_default()[0] += log_density(point).exp() * area);
    assert_close(cells.values().map(|cell| cell[0]).sum(), 1.0, 1e-4);
    let mut random = seeded(1);
    (0..SAMPLES).for_each(|_| cells.entry(cell(sample(&mut random))).or_default()[1] += 1.0);
    for (cell, [mass, count]) in cells {
        let expected = mass * SAMPLES as f64;
        assert!((count - expected).abs() < 4.5 * expected.sqrt() + 3.0, "{cell:?}: {count} for {expected}");
    }
}

#[test]
fn samples_follow_the_density() {
    let mixture = target(MIXTURE);
    check_sampler(|random| mixture.sample(random, 0.0), |point| mixture.log_density(point));
    for base in [Base::Gaussian, Base::Square] {
        check_sampler(|random| base.sample(random), |point| base.log_density(point.x, point.y));
    }
}

fn batch(target: &Target, random: &mut Random, noise: f64) -> Vec<Point> {
    let [x, y] = target.batch(random, noise);
    (0..BATCH).map(|i| Point::new(x[i / 4].get(i % 4), y[i / 4].get(i % 4))).collect()
}

#[test]
fn batches_follow_the_density_with_its_noise() {
    let mut shapes: Vec<Shape> = serde_json::from_str(MIXTURE).unwrap();
    shapes.push(ink([3, 2], &[1.0, 0.0, 3.0, 0.2, 2.0, 0.0], 0.1, 0.5));
    // Far more segments than a batch has points.
    let points = (0..700).map(|i| f64::from(i) / 700.0).map(|u| [4.0 * u * u - 2.0, 3.0]).collect();
    let fine = [Shape::Stroke(Stroke { weight: 1.0, blur: 0.06, points })];
    for (shapes, noise) in [(&shapes[..], 0.0), (&shapes[..], 0.4), (&fine[..], 0.0)] {
        let blurred: Vec<Shape> = shapes.iter().map(|shape| shape.mollified(noise)).collect();
        let (sharp, blurred, mut left) =
            (Target::new(shapes).unwrap(), Target::new(&blurred).unwrap(), vec![]);
        let sample = |random: &mut Random| {
            if left.is_empty() {
                left = batch(&sharp, random, noise);
            }
            left.pop().unwrap()
        };
        check_sampler(sample, |point| blurred.log_density(point));
    }
}

#[test]
fn a_batch_is_spread_more_evenly_than_independent_samples() {
    let (moons, mut random) = (preset("moons"), seeded(1));
    // The moons are centred, so a batch's mean is all error.
    let error = |points: Vec<Point>| points.iter().map(|point| point.x).sum::<f64>().powi(2);
    let spread: f64 = (0..50).map(|_| error(batch(&moons, &mut random, 0.0))).sum();
    let independent: f64 =
        (0..50).map(|_| error((0..BATCH).map(|_| moons.sample(&mut random, 0.0)).collect())).sum();
    assert!(spread < independent / 20.0, "{spread} against {independent}");
}

#[test]
fn the_standard_targets_have_their_reference_entropies() {
    let entropies: BTreeMap<String, f64> =
        serde_json::from_str(include_str!("../reference/entropies.json")).unwrap();
    let (points, area) = lattice(5.0, 300);
    for (name, entropy) in entropies {
        let target = preset(&name);
        let logs = points.iter().map(|&point| target.log_density(point));
        assert_close(logs.map(|log| -log * log.exp() * area).sum(), entropy, 1e-4);
    }
}

#[test]
fn a_stroke_of_no_length_is_a_blob() {
    let blob = target(r#"[{"kind": "blob", "mean": [1, 2], "sd": [0.3, 0.3]}]"#);
    for points in ["[[1, 2]]", "[[1, 2], [1, 2]]", "[[1, 2], [1.0000000001, 2]]"] {
        let stroke = target(&format!(r#"[{{"kind": "stroke", "blur": 0.3, "points": {points}}}]"#));
        assert_close(stroke.log_density(Point::origin()), blob.log_density(Point::origin()), 1e-8);
    }
}

#[test]
fn far_tails_keep_falling_smoothly() {
    let sharp = target(r#"[{"kind": "box", "blur": 0.01, "centre": [0, 0], "size": [1, 1]}]"#);
    let at = |x: f64| sharp.log_density(Point::new(x, 0.0));
    // Thirty blurs from the edge, one formula takes over from the other.
    assert_close(at(0.8 - 1e-12), at(0.8 + 1e-12), 1e-8);
    assert_close(at(100.5), -0.5e8, 1e-6);
}

fn ink(counts: [usize; 2], masses: &[f64], blur: f64, angle: f64) -> Shape {
    let cells = Cells::new(counts, masses).unwrap();
    Shape::Ink(Ink { weight: 1.0, blur, centre: [0.0; 2], size: [4.0, 3.0], angle, cells, source: None })
}

#[test]
fn ink_samples_follow_its_density() {
    let inked = Target::new(&[ink([3, 2], &[1.0, 0.0, 3.0, 0.2, 2.0, 0.0], 0.1, 0.5)]).unwrap();
    check_sampler(|random| inked.sample(random, 0.0), |point| inked.log_density(point));
}

#[test]
fn ink_is_a_mixture_of_boxes_even_far_away() {
    let masses: Vec<f64> = (0..1200).map(|cell| if cell % 173 < 3 { f64::from(cell) } else { 0.0 }).collect();
    for blur in [0.005, 0.08, 1.0] {
        let shape = ink([40, 30], &masses, blur, 0.0);
        let cells = shape.cells().unwrap();
        let as_box = |(cell, &weight): (usize, &f64)| {
            let centre = [(cell % 40) as f64 / 10.0 - 1.95, (cell / 40) as f64 / 10.0 - 1.45];
            (weight > 0.0).then_some(Shape::Box(Rectangle {
                weight,
                blur,
                centre,
                size: [0.1; 2],
                angle: 0.0,
            }))
        };
        let boxes: Vec<Shape> = cells.masses().iter().enumerate().filter_map(as_box).collect();
        let (boxes, inked) = (Target::new(&boxes).unwrap(), Target::new(&[shape]).unwrap());
        for point in [lattice(3.0, 41).0, lattice(300.0, 9).0].concat() {
            assert_close(inked.log_density(point), boxes.log_density(point), 1e-7);
        }
    }
}

#[test]
fn saved_ink_comes_back_or_is_refused_in_words() {
    let shape = ink([3, 1], &[1.0, 0.0, 1.0], 0.1, 0.3);
    let saved = serde_json::to_string(&shape).unwrap();
    assert_eq!(serde_json::from_str::<Shape>(&saved).unwrap(), shape);
    for (from, to, cause) in [
        ("/wD/", "AAAA", "empty"),
        ("/wD/", "?", "base64"),
        (":3,", ":4,", "3 levels"),
        (":3,", ":99999,", "16384"),
    ] {
        let message = serde_json::from_str::<Shape>(&saved.replace(from, to)).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

/// A stroke of many points that wanders over the plane.
fn costly_target(blur: f64) -> Vec<Shape> {
    let point = |index: i32| [0.0213, 0.0347].map(|rate| 3.0 * (rate * f64::from(index)).sin());
    let points = (0..20_000).map(point).collect();
    vec![Shape::Stroke(warpweft::density::Stroke { weight: 1.0, blur, points })]
}

#[test]
fn a_simplified_target_has_the_same_density_at_a_bounded_cost() {
    for blur in [0.1, 0.3, 1.0] {
        let [exact, other] = [(); 2].map(|()| Target::new(&costly_target(blur)).unwrap());
        let (simplified, mut random) = (other.simplified(), seeded(1));
        assert!(simplified.cost() < 800, "{} at a blur of {blur}", simplified.cost());
        for at in (0..40).map(|_| exact.sample(&mut random, 0.0)) {
            assert_close(simplified.log_density(at), exact.log_density(at), 0.01);
        }
    }
}
