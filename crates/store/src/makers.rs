//! What a member has made lasts no longer than their right to make it.

use diesel::prelude::*;

use crate::db::Conn;
use crate::schema::{members, shares, tester_links, tokens, webhooks};
use crate::{Result, Scope, Scopes, Tenant, Time, Token};

/// Deletes the rows of `$table` that `$maker` made, with an entry in the audit log for each.
macro_rules! delete_made {
    ($tenant:expr, $conn:expr, $table:ident, $maker:expr, $action:literal) => {{
        let made = $table::table.filter($table::org_id.eq(&$tenant.org)).filter($table::made_by.eq($maker));
        for id in made.select($table::id).load::<String>($conn)? {
            $tenant.audit($conn, $action, &id)?;
        }
        diesel::delete(made).execute($conn)?;
    }};
}

impl Tenant {
    /// Ends or narrows all that would let the member `maker` do more than `left` allows.
    pub(crate) fn limit_what_was_made(&self, conn: &mut Conn, maker: &str, left: &Scopes) -> Result<()> {
        self.narrow_tokens(conn, maker, left)?;
        if !left.has(Scope::Admin) {
            self.withdraw_invitations(conn, maker)?;
        }
        if !left.has(Scope::Share) {
            delete_made!(self, conn, shares, maker, "share.revoke");
            delete_made!(self, conn, tester_links, maker, "tester_link.revoke");
        }
        // A delivery tells no more than a reader can look up.
        if !left.has(Scope::Read) {
            delete_made!(self, conn, webhooks, maker, "webhook.delete");
        }
        Ok(())
    }

    fn narrow_tokens(&self, conn: &mut Conn, maker: &str, left: &Scopes) -> Result<()> {
        let made = tokens::table.filter(tokens::org_id.eq(&self.org)).filter(tokens::made_by.eq(maker));
        for Token { id, scopes, .. } in made.select(Token::as_select()).load(conn)? {
            let kept = Scopes(scopes.0.iter().copied().filter(|&scope| left.has(scope)).collect());
            if kept.0.is_empty() {
                diesel::delete(tokens::table.find(&id)).execute(conn)?;
                self.audit(conn, "token.revoke", id.as_str())?;
            } else if kept != scopes {
                diesel::update(tokens::table.find(&id)).set(tokens::scopes.eq(kept.column())).execute(conn)?;
                self.audit(conn, "token.narrow", &format!("{id} {}", kept.column()))?;
            }
        }
        Ok(())
    }

    /// Withdraws the invitations that `maker` made, who has seen their links and could accept them.
    fn withdraw_invitations(&self, conn: &mut Conn, maker: &str) -> Result<()> {
        let invited = members::table.filter(members::org_id.eq(&self.org)).filter(members::invited_by.eq(maker));
        let open = invited.filter(members::invitation_hash.is_not_null());
        for email in open.select(members::email).load::<String>(conn)? {
            self.audit(conn, "member.withdraw_invitation", &email)?;
        }
        let withdrawn = (members::invitation_hash.eq(None::<String>), members::invited_until.eq(None::<Time>));
        diesel::update(open).set(withdrawn).execute(conn)?;
        Ok(())
    }
}
