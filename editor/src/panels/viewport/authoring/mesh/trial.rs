//! Bones turned on trial, to see how a mesh bends. The document knows nothing of it.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use moorea_engine::unstable::{Channel, Constraint, Document, LayerId};

use crate::edit::pose::{self, Target};
use crate::state::{Editor, Scene};

#[derive(Default)]
pub struct Trial {
    /// In degrees.
    turns: BTreeMap<LayerId, f64>,
    /// The editor's scene, and the one made from it.
    cached: RefCell<Option<(Rc<Scene>, Rc<Scene>)>>,
}

impl Trial {
    pub fn is_empty(&self) -> bool {
        self.turns.is_empty()
    }

    pub fn turn_of(&self, bone: LayerId) -> f64 {
        self.turns.get(&bone).copied().unwrap_or(0.0)
    }

    pub fn turn(&mut self, bone: LayerId, degrees: f64) {
        self.turns.insert(bone, degrees);
        self.turns.retain(|_, degrees| *degrees != 0.0);
        self.cached.take();
    }

    pub fn scene(&self, editor: &Editor) -> Option<Rc<Scene>> {
        let plain = editor.posed_scene().ok()?;
        if self.is_empty() {
            return Some(plain);
        }
        let mut cached = self.cached.borrow_mut();
        if cached.as_ref().is_none_or(|(source, _)| !Rc::ptr_eq(source, &plain)) {
            *cached = Some((plain, Rc::new(editor.scene_with(|document| self.apply(document, editor.target())).ok()?)));
        }
        cached.as_ref().map(|(_, turned)| Rc::clone(turned))
    }

    fn apply(&self, document: &mut Document, target: Target) {
        for (&bone, degrees) in &self.turns {
            let Some(values) = pose::properties(document, bone, target) else { continue };
            pose::set_numbers(document, bone, target, &[(Channel::Rotation, values.transform.rotation + degrees)]);
        }
        // IK would turn them straight back.
        let root = document.root().clone();
        let holds_one = |constraint: &Constraint| {
            let with_parent = |bone| [bone].into_iter().chain(root.ancestors(bone).take(1));
            constraint.ik().is_some_and(|ik| with_parent(ik.bone).any(|bone| self.turns.contains_key(&bone)))
        };
        document.root_mut().constraints.retain(|constraint| !holds_one(constraint));
    }
}
