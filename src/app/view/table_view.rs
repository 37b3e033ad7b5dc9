//! Whether the view of an imported table is open, and the table in it if that is not yet the target.

use std::rc::Rc;

use crate::app::changes::Changes;
use crate::app::document::{Document, Import, ImportedFile};
use crate::scene::Refusal;
use crate::scene::import::{Choices, Table};

#[derive(Default)]
pub enum TableView {
    #[default]
    Closed,
    /// It shows the table that is in the target.
    Open,
    Draft(Box<Draft>),
}

/// A reading of a table that is in doubt or makes no target. The scene stays as it was meanwhile.
pub struct Draft {
    pub table: Rc<Table>,
    pub choices: Choices,
    pub import: Result<Import, Refusal>,
}

impl Draft {
    pub fn read(table: Rc<Table>, choices: Choices) -> Self {
        let import = Import::read(ImportedFile::Table(table.clone(), choices));
        Self { table, choices, import }
    }

    /// Why a person must look at it first, if they must.
    pub fn problem(&self) -> Option<&str> {
        self.import.as_ref().err().or(self.table.question.as_ref()).map(String::as_str)
    }
}

impl TableView {
    pub fn draft(&self) -> Option<&Draft> {
        if let Self::Draft(draft) = self { Some(draft) } else { None }
    }

    /// The table that the view's controls act on, with the choices made so far.
    pub fn table<'a>(&'a self, document: &'a Document) -> Option<(&'a Rc<Table>, Choices)> {
        match (self, document.import().map(|(import, _)| &import.file)) {
            (Self::Draft(draft), _) => Some((&draft.table, draft.choices)),
            (_, Some(ImportedFile::Table(table, choices))) => Some((table, *choices)),
            _ => None,
        }
    }

    /// Closes the view once what it shows has been replaced.
    pub fn follow(&mut self, changes: Changes, document: &Document) {
        let is_outdated = match self {
            Self::Draft(_) => changes.intersects(Changes::LOADED | Changes::TARGET),
            _ => changes.contains(Changes::TARGET) && self.table(document).is_none(),
        };
        if is_outdated {
            *self = Self::Closed;
        }
    }
}
