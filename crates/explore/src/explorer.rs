//! Uses the app, start after start, and keeps the traces that ended in a crash or at a new activity.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::time::Instant;

use fastrand::Rng;
use retake_device::{DeviceError, Probes, Setup, Sight};
use retake_record::drive;
use retake_recording::journal::Crash;
use retake_replay::{Going, Stop};
use retake_report::search::{Link, Place, Sample, SearchProgress, Tour};

use crate::action::Action;
use crate::hands::Hands;
use crate::model::Model;
use crate::offers::{Situation, Surroundings, title};
use crate::slicing::Clue;
use crate::strategy::{Choice, Guide, Move};
use crate::trial::{Trace, record_options};
use crate::{Subject, intents, key_of, unwritable};

/// The most actions after one start. Data must have time to build up, and a trace must stay short enough to cut.
const EPISODE: usize = 120;
/// Every so many starts, the app is denied its permissions.
const DENY_EVERY: usize = 4;
/// For one crash or activity. The first way to it may be one that only the shortcuts open.
const MAX_TRACES: usize = 3;
const MAX_CRASHES: usize = 100;
const MAX_PLACES: usize = 100;
const MAX_GAPS: usize = 50;

pub(crate) struct Found {
    /// By signature.
    pub crashes: BTreeMap<String, Vec<(Trace, Crash)>>,
    pub arrivals: BTreeMap<String, Vec<Trace>>,
    pub tour: Tour,
}

struct Explorer<'a> {
    subject: Subject<'a>,
    found: Found,
    model: Model,
    rng: Rng,
    began: Instant,
    activities: BTreeSet<String>,
    intents: Vec<Action>,
    broadcasts: Vec<Action>,
    methods: HashSet<i32>,
    /// For each shape, its index among the tour's screens.
    places: HashMap<u64, usize>,
    fingerprint: u64,
    is_done: bool,
}

/// One start of the app.
#[derive(Default)]
struct Episode {
    trace: Trace,
    /// For each action's key and each screen, the action after which it was first seen.
    first_seen: HashMap<u64, usize>,
    edits: Vec<u64>,
    activities: HashSet<String>,
}

pub(crate) fn explore(subject: Subject<'_>, mut guide: Option<&mut dyn Guide>) -> Result<Found, DeviceError> {
    let is_avoided = |activity: &str| subject.options.avoid.iter().any(|pattern| pattern.is_in(activity));
    let links = intents::links(subject.app).into_iter().filter(|(activity, _)| !is_avoided(activity));
    let tour = Tour { device: subject.device.to_owned(), seed: subject.options.seed, ..Tour::default() };
    let mut explorer = Explorer {
        subject,
        found: Found { crashes: BTreeMap::new(), arrivals: BTreeMap::new(), tour },
        model: Model::default(),
        rng: Rng::with_seed(subject.options.seed),
        began: Instant::now(),
        activities: intents::activities(subject.app),
        intents: links.map(|(_, link)| Action::Intent(link)).collect(),
        broadcasts: Vec::new(),
        methods: HashSet::new(),
        places: HashMap::new(),
        fingerprint: 0,
        is_done: false,
    };
    let may_deny = !subject.app.permissions.is_empty()
        && subject.app.target_sdk >= 23
        && subject.options.script.is_none()
        && guide.is_none();
    for start in 1.. {
        match explorer.start(may_deny && start % DENY_EVERY == 0, &mut guide) {
            Err(DeviceError::Cancelled) if start > 1 || !explorer.model.screens.is_empty() => break,
            ended => ended?,
        }
        if explorer.is_over() {
            break;
        }
    }
    explorer.sample();
    explorer.found.tour.fingerprint = format!("{:016x}", explorer.fingerprint);
    Ok(explorer.found)
}

impl Explorer<'_> {
    fn is_over(&self) -> bool {
        let options = self.subject.options;
        self.is_done
            || self.found.tour.actions >= options.actions
            || options.time.is_some_and(|time| self.began.elapsed() >= time)
    }

    fn start(&mut self, denies_permissions: bool, guide: &mut Option<&mut dyn Guide>) -> Result<(), DeviceError> {
        let (options, mut episode) = (self.subject.options, Episode::default());
        let mut device = self.subject.bench.device(Setup::Probed(Probes::Methods))?;
        let ended = drive(device.as_mut(), &record_options(options), |driver| {
            let mut hands = Hands::new(driver, options, options.mode);
            let ended = self.play(&mut hands, &mut episode, denies_permissions, guide);
            self.take_coverage(&mut hands);
            ended
        });
        device.withheld().notices().for_each(|notice| self.note_gap(notice));
        // An app that cannot even start would only do the same again.
        let is_stillborn = episode.trace.actions.len() == 1 && !denies_permissions;
        self.is_done |= is_stillborn && (ended.is_err() || guide.is_none() && self.model.screens.len() <= 1);
        match ended {
            Ok(()) => {}
            Err(Stop::Device(DeviceError::Crashed(crash))) => self.keep_crash(episode.trace, crash),
            Err(Stop::Device(error))
                if error == DeviceError::Cancelled || (is_stillborn && self.model.screens.is_empty()) =>
            {
                return Err(error);
            }
            Err(Stop::Diverged(why)) if self.model.screens.is_empty() => return Err(DeviceError::Refused(why)),
            Err(Stop::Device(error)) => self.note_gap(error.to_string()),
            Err(Stop::Diverged(why)) => self.note_gap(why),
        }
        Ok(())
    }

    fn play(
        &mut self,
        hands: &mut Hands,
        episode: &mut Episode,
        denies_permissions: bool,
        guide: &mut Option<&mut dyn Guide>,
    ) -> Going<()> {
        let mode = self.subject.options.mode;
        let start = Action::Start { denies_permissions };
        self.count(episode, &start, Clue::default());
        let sight = hands.perform(&start, mode)?;
        let (mut here, mut screen, _) = self.look(hands, episode, &sight)?;
        while !self.is_over() && (episode.trace.actions.len() < EPISODE || guide.is_some()) {
            let chosen = match guide {
                Some(guide) => guide.choose(
                    &hands.driver.tree(),
                    &here.offers.iter().map(|offer| offer.action.to_string()).collect::<Vec<_>>(),
                ),
                None => {
                    let is_fresh = episode.trace.actions.len() == 1;
                    Choice {
                        model: &mut self.model,
                        here: &here,
                        screen,
                        edits: &episode.edits,
                        is_fresh,
                        rng: &mut self.rng,
                    }
                    .make(self.subject.options.strategy)
                }
            };
            self.is_done = chosen == Move::Stop;
            let Some(offer) = (if let Move::Action(index) = chosen { here.offers.get(index).cloned() } else { None })
            else {
                break;
            };
            let needs = if let Action::On(..) | Action::Together(..) = offer.action { offer.key } else { here.shape };
            let enabler = episode.first_seen.get(&needs).copied().unwrap_or(0);
            self.count(
                episode,
                &offer.action,
                Clue { enabler, place: here.place, state: here.state, is_edit: offer.action.is_edit() },
            );

            let seen = match hands.perform(&offer.action, mode) {
                Err(Stop::Diverged(_)) => hands.rest(None).map(|sight| (sight, false)),
                done => done.map(|sight| (sight, true)),
            };
            let seen = seen.and_then(|(sight, was_done)| Ok((self.look(hands, episode, &sight)?, was_done)));
            let (to, has_gained) = seen
                .as_ref()
                .map_or((None, false), |((_, to, has_gained), was_done)| (was_done.then_some(*to), *has_gained));
            self.model.learn((screen, here.state), &offer, to, has_gained);
            let ((next, to, _), _) = seen?;
            if offer.action.is_edit() && next.place == here.place {
                episode.edits.push(offer.family);
            } else {
                episode.edits.clear();
            }
            self.link(&here, &next, &offer.action);
            if offer.action == Action::Return && hands.driver.tree().activity.is_none() {
                break;
            }
            (here, screen) = (next, to);
        }
        Ok(())
    }

    fn count(&mut self, episode: &mut Episode, action: &Action, clue: Clue) {
        self.fingerprint = key_of((self.fingerprint, action, clue.state));
        episode.trace.actions.push(action.clone());
        episode.trace.clues.push(clue);
        self.found.tour.actions += 1;
        (self.subject.progress)(SearchProgress {
            doing: "Exploring".to_owned(),
            done: self.found.tour.actions,
            total: self.subject.options.actions,
        });
    }

    /// Also gives its index in the model, and whether anything new has run or shows.
    fn look(&mut self, hands: &mut Hands, episode: &mut Episode, sight: &Sight) -> Going<(Situation, usize, bool)> {
        let mut has_gained = self.take_coverage(hands);
        for activity in
            sight.activities.iter().filter(|&it| self.activities.contains(it) && episode.activities.insert(it.clone()))
        {
            let traces = self.found.arrivals.entry(activity.clone()).or_default();
            has_gained |= traces.is_empty();
            if is_another_way(traces.iter(), &episode.trace) {
                traces.push(episode.trace.clone());
            }
        }
        let general = [hands.general_actions(), self.intents.clone(), self.broadcasts.clone()].concat();
        let tree = hands.driver.tree();
        let here = Situation::of(
            &tree,
            &Surroundings {
                options: self.subject.options,
                general: &general,
                input_types: &sight.input_types,
                denies_permissions: hands.denies_permissions,
            },
        );
        let (screen, offers_more) = self.model.see(&here);
        for key in here.offers.iter().map(|offer| offer.key).chain([here.shape]) {
            episode.first_seen.entry(key).or_insert(episode.trace.actions.len() - 1);
        }
        if let Some(activity) =
            tree.activity.clone().filter(|_| self.places.len() < MAX_PLACES && !self.places.contains_key(&here.shape))
        {
            let name = format!("screen-{:03}.png", self.places.len() + 1);
            let frame = hands.driver.preview(4)?;
            frame
                .iter()
                .try_for_each(|frame| std::fs::write(self.subject.out.join(&name), frame.to_png()))
                .map_err(unwritable)?;
            self.places.insert(here.shape, self.places.len());
            self.found.tour.screens.push(Place { activity, title: title(&tree), thumbnail: frame.map(|_| name) });
        }
        if has_gained {
            self.sample();
        }
        Ok((here, screen, has_gained || offers_more))
    }

    /// Whether a method has run for the first time.
    fn take_coverage(&mut self, hands: &mut Hands) -> bool {
        let known = self.methods.len();
        for probed in hands.driver.take_probed() {
            self.methods.extend(probed.hits.iter().map(|hit| hit.0));
            self.broadcasts = probed.broadcasts.into_iter().take(MAX_GAPS).map(Action::Broadcast).collect();
        }
        self.methods.len() > known
    }

    fn sample(&mut self) {
        let tour = &mut self.found.tour;
        tour.methods = self.methods.len();
        tour.coverage.push(Sample {
            actions: tour.actions,
            activities: self.found.arrivals.len(),
            methods: tour.methods,
        });
    }

    fn link(&mut self, from: &Situation, to: &Situation, action: &Action) {
        let (links, ends) = (&mut self.found.tour.links, self.places.get(&from.shape).zip(self.places.get(&to.shape)));
        if let Some((&from, &to)) =
            ends.filter(|&(&from, &to)| from != to && !links.iter().any(|link| (link.from, link.to) == (from, to)))
        {
            links.push(Link { from, to, action: action.to_string() });
        }
    }

    fn keep_crash(&mut self, trace: Trace, crash: Crash) {
        if self.found.crashes.len() < MAX_CRASHES {
            let known = self.found.crashes.entry(crash.signature()).or_default();
            if is_another_way(known.iter().map(|one| &one.0), &trace) {
                known.push((trace, crash));
            }
        }
    }

    fn note_gap(&mut self, gap: String) {
        if self.found.tour.gaps.len() < MAX_GAPS {
            self.found.tour.gaps.insert(gap.lines().next().unwrap_or_default().chars().take(300).collect());
        }
    }
}

fn is_another_way<'a>(mut known: impl ExactSizeIterator<Item = &'a Trace>, trace: &Trace) -> bool {
    known.len() < MAX_TRACES
        && known
            .all(|other| other.actions.last() != trace.actions.last() || other.actions.len() > 2 * trace.actions.len())
}
