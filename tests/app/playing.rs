use warpweft::app::Opening;
use warpweft::app::action::HostAction;
use warpweft::draw::PlayedStack;
use warpweft::flow::Stack;
use warpweft::scene::Swaps;

use crate::rig::{Rig, TWO_BLOBS};

#[test]
fn steps_stop_after_each_visible_layer() {
    for (swaps, expected) in
        [("all", &[1, 2, 3, 4, 5, 6, 7, 8][..]), ("first", &[2, 4, 6, 8]), ("folded", &[2, 4, 6, 8])]
    {
        let mut rig = Rig::new(TWO_BLOBS);
        rig.press("swaps", swaps);
        rig.set_time(0.0);
        for &stop in expected {
            assert!(rig.app.state().playback.next_stop(false).is_some());
            rig.press("next", "");
            (0..5).for_each(|_| _ = rig.frame(0.5));
            assert_eq!(rig.time(), f64::from(stop));
        }
        assert!(rig.app.state().playback.next_stop(false).is_none());
    }
}

#[test]
fn the_scrubber_and_time_agree() {
    for (couplings, swaps) in [(1, Swaps::First), (4, Swaps::All), (5, Swaps::First), (16, Swaps::Folded)] {
        let timeline = PlayedStack { stack: &Stack::identity(couplings), swaps }.timeline();
        for position in (0..=couplings * 8).map(|eighths| eighths as f64 / 8.0) {
            assert!((timeline.position(timeline.time_at(position)) - position).abs() < 1e-9);
        }
    }
}

#[test]
fn autoplay_waits_for_the_fit_plays_once_and_ends_at_the_target() {
    let mut rig = Rig::new(TWO_BLOBS);
    rig.app.update(HostAction::Opening(Opening::Autoplay));
    let watch = |rig: &mut Rig| (0..40).map(|_| (rig.frame(0.5), rig.time()).1).collect::<Vec<_>>();
    assert!(watch(&mut rig).iter().all(|&time| time == 8.0));
    rig.settle();
    let times = watch(&mut rig);
    assert!(times.contains(&0.0) && times.last() == Some(&8.0) && !rig.app.needs_frame());
}

#[test]
fn a_reversed_loop_starts_again_from_the_target() {
    let mut rig = Rig::new(TWO_BLOBS);
    rig.press("loop", "");
    rig.press("reverse", "");
    let times: Vec<f64> = (0..30).map(|_| (rig.frame(0.5), rig.time()).1).collect();
    assert!(times.windows(2).all(|pair| pair[1] <= pair[0] || pair == [0.0, 8.0]));
    assert!(times.windows(2).any(|pair| pair == [0.0, 8.0]));
}
