//! What the browser keeps: where it is found again, the list of it, its backup, and what happens when it cannot.

use warpweft::app::action::SceneAction;
use warpweft::app::{Fault, Header, Host, HostKind, Key, Storage, Store};
use warpweft::scene::SavedLecture;

use crate::lectures::{WEEK_7, titles, write};
use crate::markup::names_after;
use crate::rig::{Rig, SharedStorage};

/// The keys that the rows of a list of Yours would delete or restore.
fn listed(rig: &mut Rig, list: &str) -> Vec<String> {
    rig.press("show-gallery", "true");
    names_after(&rig.markup(list), "delete-yours\" value=").into_iter().map(|(key, _)| key.into()).collect()
}

/// A page that has a scene, and a lecture with a solved exercise.
fn with_work() -> Rig {
    let mut rig = Rig::page("", &SharedStorage::default());
    rig.press("preset", "rings");
    rig.act(SceneAction::Open(WEEK_7.into()));
    rig.press_all(&[["step", "1"], ["term:1", "1"], ["leave", ""], ["save", ""]]);
    rig
}

#[track_caller]
fn assert_has_work(rig: &mut Rig) {
    assert_eq!(rig.save().target.preset(), Some("rings"));
    let keys = listed(rig, "yours-list");
    assert_eq!(keys.len(), 2, "{keys:?}");
    rig.press("open-yours", keys.iter().find(|key| key.starts_with("lecture/")).unwrap());
    assert!(rig.markup("steps").contains("✓ Your turn"));
    rig.press_all(&[["leave", ""], ["save", ""]]);
}

#[test]
fn every_address_of_the_page_shows_the_same_work() {
    let storage = with_work().storage;
    for address in ["/x/", "/x/index.html", "/x/?fbclid=abc", "/x/?theme=dark", "/x/flows (1).html"] {
        let host = Host { kind: HostKind::Page, address: address.into(), element: "warpweft-page".into() };
        assert_has_work(&mut Rig::hosted(host, "", "", &storage));
    }
}

#[test]
fn a_lecture_that_was_opened_by_link_is_listed_once_however_often_it_comes() {
    let (storage, lecture) = (SharedStorage::default(), SavedLecture::from(Rig::new(WEEK_7).lecture()));
    Rig::page(&lecture.link(), &storage).press("save", "");
    let mut rig = Rig::page("", &storage);
    assert!(!rig.is_present("in-lesson") && rig.is_present("has-yours"));
    assert_eq!(listed(&mut rig, "yours-list").len(), 1);
    for text in [WEEK_7.into(), WEEK_7.into(), lecture.to_json(), lecture.short_link()] {
        rig.act(SceneAction::Open(text));
    }
    assert_eq!(listed(&mut rig, "yours-list").len(), 1);
}

#[test]
fn what_is_deleted_comes_back_whole_until_it_is_removed_for_good() {
    let mut rig = with_work();
    let delete_all =
        |rig: &mut Rig| listed(rig, "yours-list").iter().for_each(|key| rig.press("delete-yours", key));
    delete_all(&mut rig);
    rig.reload();
    assert_eq!((listed(&mut rig, "yours-list").len(), rig.save().target.preset()), (0, Some("cup")));
    listed(&mut rig, "deleted-list").iter().for_each(|key| rig.press("undelete-yours", key));
    assert_has_work(&mut rig);
    delete_all(&mut rig);
    rig.press("purge", "");
    assert_eq!(rig.storage.keys("").into_iter().filter(|key| !key.starts_with("note/")).count(), 0);
}

#[test]
fn a_backup_restores_everything_and_restoring_it_twice_adds_nothing() {
    let old = with_work().storage;
    let line = |key: String| Store::new(old.clone()).backup_line(&Key::parse(key)?);
    let (lines, new) = (Vec::from_iter(old.keys("").into_iter().filter_map(line)), SharedStorage::default());
    for _ in 0..2 {
        lines.iter().for_each(|line| Store::new(new.clone()).restore_line(line).unwrap());
        assert_has_work(&mut Rig::page("", &new));
    }
    assert!(Store::new(new).restore_line(&lines[0][..50]).unwrap_err().contains("damaged"));
}

#[test]
fn a_backup_of_version_3_keeps_its_meaning() {
    let storage = SharedStorage::default();
    for line in include_str!("../scenes/version-3-backup.jsonl").lines().skip(1) {
        Store::new(storage.clone()).restore_line(line).unwrap();
    }
    assert_has_work(&mut Rig::page("", &storage));
}

#[test]
fn an_old_backup_takes_the_place_of_no_later_work() {
    let mut rig = Rig::page("", &SharedStorage::default());
    write(&mut rig, &["Old"]);
    rig.press("save", "");
    let store = Store::new(rig.storage.clone());
    let line = store.backup_line(&Key::lecture(&rig.lecture().id)).unwrap();
    rig.press_all(&[["step-title", "New"], ["save", ""]]);
    store.restore_line(&line).unwrap();
    rig.reload();
    assert_eq!((titles(&rig), listed(&mut rig, "yours-list").len()), (vec!["New".into()], 2));
}

#[test]
fn a_lecture_from_a_newer_version_is_listed_as_such_and_left_alone() {
    let storage = SharedStorage::default();
    storage.set("lecture/new", r#"{"title": "Week 9", "version": 99, "edited": 5}"#, r#"{"version": 99}"#);
    let mut rig = Rig::page("", &storage);
    write(&mut rig, &["A"]);
    assert_eq!(listed(&mut rig, "yours-list").len(), 2);
    assert!(rig.markup("yours-list").contains("Week 9<td>Needs a newer Warpweft"));
    assert!(rig.refusal("open-yours", "lecture/new").contains("newer"));
    assert_eq!(storage.body("lecture/new").unwrap(), r#"{"version": 99}"#);
}

#[test]
fn work_that_cannot_be_stored_is_said_to_be_at_risk_until_it_is_backed_up() {
    for (fault, cause) in [(Fault::Full, "is full"), (Fault::Forbidden, "store nothing")] {
        let mut rig = Rig::new("moons");
        rig.storage.fault.set(Some(fault));
        rig.press_all(&[["seed", "2"], ["save", ""]]);
        assert!(!rig.is_present("has-storage-fault"), "a figure that is played with in a page asks nothing");
        write(&mut rig, &["A"]);
        rig.press("save", "");
        assert!(rig.text("storage-fault").contains(cause));
        rig.press("backed-up", "");
        assert!(!rig.is_present("has-storage-fault"));
        rig.press_all(&[["step-text", "More"], ["save", ""]]);
        assert!(rig.is_present("has-storage-fault"));
    }
}

#[test]
fn an_earlier_version_that_has_been_edited_is_not_replaced_when_that_version_comes_again() {
    let store = Store::new(SharedStorage::default());
    let (original, header) = (Key::lecture("week"), || Header::new("Week", 1));
    store.add_copy(&original, header(), "old");
    let copy = store.keys("lecture/").remove(0);
    store.set(&copy, header(), "old, with edits");
    (0..2).for_each(|_| store.add_copy(&original, header(), "old"));
    let mut bodies = Vec::from_iter(store.keys("lecture/").iter().filter_map(|key| store.body(key)));
    bodies.sort();
    assert_eq!(bodies, ["old", "old, with edits"]);
}
