//! Follows a model's advice. Each page that its steps reach goes to the crawl, the map and the manual like any other.

use sayso_core::driver::Sessions;
use sayso_core::step::Step;
use sayso_oracle::excerpt;

use crate::adviser::{Proposal, Reply};
use crate::crawl::Crawl;
use crate::exploration::Function;
use crate::proposal::{Admission, Move};
use crate::risk::Risk;
use crate::signature::Signature;

const FUNCTIONS_IN_REPLY: usize = 5;
const STEPS_IN_FUNCTION: usize = 25;

impl<S: Sessions> Crawl<'_, S> {
    pub(crate) async fn consult(&mut self, has_tasks: bool) {
        while let Some(Reply { functions, more }) = self.ask().await {
            let (states, is_idle) = (self.chart.len(), functions.is_empty());
            for proposal in functions.into_iter().take(FUNCTIONS_IN_REPLY) {
                let function = self.pursue(proposal).await;
                self.adviser.iter_mut().for_each(|adviser| adviser.functions.push(function.clone()));
            }
            let Some(adviser) = &mut self.adviser else { return };
            let may_go_on = adviser.has_advised(self.chart.len() > states, self.budget.spent.get());
            if is_idle && !has_tasks {
                adviser.dismiss();
            }
            if is_idle || !may_go_on || more != Some(true) {
                return;
            }
        }
    }

    async fn ask(&mut self) -> Option<Reply> {
        let (view, adviser) = (self.view().filter(|_| self.budget.is_left())?, self.adviser.as_ref()?);
        let request = adviser.request(&self.chart.draw().1, &view, !self.brief.guard.is_read_only, &self.secrets);
        let reply = self.budget.within(adviser.ask(&request, &self.secrets)).await?;
        let adviser = self.adviser.as_mut()?;
        reply.map_err(|problem| adviser.problem = Some(problem)).ok()
    }

    fn brief_text(&self, text: &str) -> String {
        let quoted = excerpt(&self.hidden(text));
        quoted[1..quoted.len() - 1].into()
    }

    async fn pursue(&mut self, proposal: Proposal) -> Function {
        let (states, name) = (self.chart.len(), self.brief_text(&proposal.name));
        (self.brief.tell)(&format!("the model proposes: {name}"));
        let mut steps = Vec::new();
        let stopped = self.carry_out(&proposal, &mut steps).await.err();
        let stopped = stopped.map(|why| self.brief_text(&why));
        stopped.iter().for_each(|why| (self.brief.tell)(why));
        let steps = steps.iter().map(Step::to_string).collect();
        Function { name, steps, stopped, new_states: self.chart.len() - states }
    }

    /// Nothing is done unless every step is of a kind that a model may write.
    async fn carry_out(&mut self, proposal: &Proposal, done: &mut Vec<Step>) -> Result<(), String> {
        if proposal.steps.len() > STEPS_IN_FUNCTION {
            return Err(format!("give at most {STEPS_IN_FUNCTION} steps"));
        }
        let moves = Move::parse_all(&proposal.steps)?;
        if self.walk.is_none() {
            self.restart().await?;
        }
        if let Some(place) = proposal.place {
            let way = self.chart.way_to(place).ok_or(format!("there is no place #{place}"))?;
            let is_there = |crawl: &Self| crawl.walk.is_some() && crawl.spot.state == place;
            if !self.travel(place, &way, &is_there).await && !self.start_over(&way, &is_there).await {
                return Err(format!("place #{place} could not be reached"));
            }
        }
        let mut rest = &moves[..];
        while !rest.is_empty() {
            self.advance(&mut rest, done).await?;
        }
        self.check_saving().await;
        Ok(())
    }

    /// Makes moves until the page is another, as one leg of the trail.
    async fn advance(&mut self, rest: &mut &[Move], done: &mut Vec<Step>) -> Result<(), String> {
        let start = self.view().ok_or("the session has ended")?;
        let (from, caution, start) = (self.spot.state, self.caution.clone(), start.inventory());
        let (mut outcome, mut last, mut writes) = (Ok(()), String::new(), false);
        let probed = self.probe(async |probe| {
            while let Some((next, later)) = rest.split_first() {
                let Admission { name, risk } =
                    probe.make(next, &caution).await.map_err(|why| outcome = Err(why)).ok()?;
                (*rest, last, writes) =
                    (later, name.unwrap_or(std::mem::take(&mut last)), writes || risk == Risk::Writes);
                let view = probe.view();
                let now = view.inventory();
                if now.url != start.url || Signature::of(start).fit(&Signature::of(now)).is_none() {
                    break;
                }
            }
            Some(())
        });
        let probed = probed.await;
        let steps = probed.steps.clone();
        // The leg is kept on later ways even if it wrote nothing, since what it uncovered may show no other way.
        self.conclude(probed, true).await;
        if outcome.is_ok() {
            self.chart.record_advice((from, self.spot.state), &last, &steps, writes);
        }
        done.extend(steps);
        outcome
    }
}
