//! People. An account belongs to one organization, so nobody can claim an address in another's name.

use std::io;
use std::ops::RangeInclusive;

use argon2::Argon2;
use argon2::password_hash::phc::PasswordHash;
use argon2::password_hash::{PasswordHasher, PasswordVerifier};
use diesel::prelude::*;
use serde::Serialize;
use utoipa::ToSchema;

use crate::columns::checked_name;
use crate::db::Conn;
use crate::error::{Found, touched};
use crate::schema::{members, organizations, sessions};
use crate::sessions::Holder;
use crate::time::days;
use crate::{Error, MemberId, OrgId, Page, PageRequest, Result, Role, Scopes, Session, Store, Tenant, Time, vault};

const INVITATION_DAYS: u64 = 7;
const PASSWORD_CHARS: RangeInclusive<usize> = 10..=1024;
/// How many accounts a password is tried on.
///
/// Each costs one slow hash, so someone with more accounts than this must name the organization.
const MAX_ACCOUNTS_TRIED: i64 = 4;

#[derive(Debug, Serialize, ToSchema, Queryable, Selectable)]
#[diesel(table_name = members)]
pub struct Member {
    pub id: MemberId,
    pub email: String,
    pub role: Role,
    /// Whether they have accepted an invitation, and so can sign in.
    pub joined: bool,
    /// When the invitation that has not been accepted yet runs out.
    pub invited_until: Option<Time>,
    pub created_at: Time,
}

#[derive(Queryable, Selectable)]
#[diesel(table_name = members)]
struct Account {
    id: MemberId,
    org_id: OrgId,
    email: String,
    password_hash: Option<String>,
    provider_subject: Option<String>,
}

/// A person as an identity provider describes them.
pub struct Identity {
    /// The provider and its lasting id for the person, which nobody else can get.
    pub subject: String,
    pub email: String,
    /// Whether the provider vouches for the address. Otherwise anyone there may have claimed it.
    pub is_email_verified: bool,
}

/// A password that is long enough, hashed with Argon2id.
pub struct Password(String);

impl Password {
    pub fn new(plain: &str) -> Result<Self> {
        if !PASSWORD_CHARS.contains(&plain.chars().count()) {
            let (least, most) = PASSWORD_CHARS.into_inner();
            let detail = format!("a password must have from {least} to {most} characters");
            return Err(Error::Invalid { code: "weak_password", detail });
        }
        slow_hash(plain).map(Self)
    }
}

fn slow_hash(plain: &str) -> Result<String> {
    let hash = Argon2::default().hash_password(plain.as_bytes());
    Ok(hash.map_err(|error| io::Error::other(error.to_string()))?.to_string())
}

fn is_password(plain: &str, hash: &str) -> bool {
    PasswordHash::new(hash).is_ok_and(|hash| Argon2::default().verify_password(plain.as_bytes(), &hash).is_ok())
}

fn checked_email(text: &str) -> Result<String> {
    let email = checked_name("email", text)?.to_lowercase();
    match email.split_once('@') {
        Some((user, host)) if !user.is_empty() && !host.is_empty() && !email.contains(char::is_whitespace) => Ok(email),
        _ => Err(Error::invalid("email must be an email address")),
    }
}

impl Store {
    /// Signs in with a password. Returns `None` when no account has that address and password.
    pub fn sign_in(&self, organization: Option<&str>, email: &str, password: &str) -> Result<Option<Session>> {
        let accounts = self.accounts(organization, email)?;
        if accounts.iter().all(|account| account.password_hash.is_none()) {
            // An unknown address takes as long as a wrong password.
            slow_hash(password)?;
        }
        let opens = |account: &Account| account.password_hash.as_ref().is_some_and(|hash| is_password(password, hash));
        accounts.into_iter().find(opens).map(|account| self.enter(account)).transpose()
    }

    /// Signs in with no password: by a verified address, or as the subject that accepted the account's invitation.
    pub fn sign_in_as(&self, organization: Option<&str>, person: &Identity) -> Result<Option<Session>> {
        let is_theirs =
            |it: &Account| person.is_email_verified || it.provider_subject.as_ref() == Some(&person.subject);
        let account = self.accounts(organization, &person.email)?.into_iter().find(is_theirs);
        account.map(|account| self.enter(account)).transpose()
    }

    /// Lists the accounts with this address whose invitations have been accepted, oldest first.
    fn accounts(&self, organization: Option<&str>, email: &str) -> Result<Vec<Account>> {
        let (Ok(email), Ok(organization)) =
            (checked_email(email), organization.map(|name| checked_name("organization", name)).transpose())
        else {
            return Ok(Vec::new());
        };
        let mut accounts = members::table
            .inner_join(organizations::table.on(organizations::id.eq(members::org_id)))
            .filter(members::email.eq(email))
            .filter(members::joined)
            .select(Account::as_select())
            .into_boxed();
        narrow!(accounts, organizations::name, organization);
        Ok(accounts.order(members::id).limit(MAX_ACCOUNTS_TRIED).load(&mut self.read()?)?)
    }

    fn enter(&self, account: Account) -> Result<Session> {
        let tenant = self.tenant(account.org_id, account.email);
        tenant.write(|conn| tenant.start_session(conn, Holder::Member(&account.id)))
    }

    /// Returns who an invitation is for, if it can still be accepted.
    pub fn invitation(&self, secret: &str) -> Result<(Tenant, Member)> {
        let (org, member): (OrgId, Member) = members::table
            .filter(members::invitation_hash.eq(vault::hash(secret)))
            .filter(members::invited_until.gt(Time::now()))
            .select((members::org_id, Member::as_select()))
            .first(&mut self.read()?)
            .found("invitation")?;
        Ok((self.tenant(org, &member.email), member))
    }

    /// Sets the member's password, ends their other sessions and signs them in. It works once.
    pub fn accept_invitation(&self, secret: &str, password: &Password) -> Result<Session> {
        self.join(secret, Some(password), None)
    }

    /// Accepts an invitation with no password. Returns `None` if another address was invited.
    ///
    /// The invitation proves that the address is theirs.
    pub fn accept_invitation_as(&self, secret: &str, person: &Identity) -> Result<Option<Session>> {
        let is_invited = self.invitation(secret)?.1.email == checked_email(&person.email)?;
        is_invited.then(|| self.join(secret, None, Some(&person.subject))).transpose()
    }

    fn join(&self, secret: &str, password: Option<&Password>, subject: Option<&str>) -> Result<Session> {
        let (tenant, member) = self.invitation(secret)?;
        tenant.write(|conn| {
            let invited = members::table.filter(members::invitation_hash.eq(vault::hash(secret)));
            let joined = (
                members::joined.eq(true),
                members::password_hash.eq(password.map(|password| &password.0)),
                members::provider_subject.eq(subject),
                members::invitation_hash.eq(None::<String>),
                members::invited_until.eq(None::<Time>),
            );
            touched(diesel::update(invited).set(joined).execute(conn)?, "invitation")?;
            diesel::delete(sessions::table.filter(sessions::member_id.eq(&member.id))).execute(conn)?;
            tenant.audit(conn, "member.join", &member.email)?;
            tenant.start_session(conn, Holder::Member(&member.id))
        })
    }
}

impl Tenant {
    /// Invites a person, and returns the member and the secret of their invitation.
    pub fn invite(&self, email: &str, role: Role) -> Result<(Member, String)> {
        let email = checked_email(email)?;
        self.write(|conn| {
            let same = members::table.filter(members::org_id.eq(&self.org)).filter(members::email.eq(&email));
            if same.count().get_result::<i64>(conn)? > 0 {
                return Err(Error::Conflict { code: "member_exists", detail: format!("{email} is a member already") });
            }
            let id = MemberId::fresh();
            let row = (
                members::id.eq(&id),
                members::org_id.eq(&self.org),
                members::email.eq(&email),
                members::role.eq(role),
                members::created_at.eq(Time::now()),
            );
            diesel::insert_into(members::table).values(row).execute(conn)?;
            self.issue_invitation(conn, &id)
        })
    }

    /// Makes a new invitation in place of any earlier one. It is also how a forgotten password is replaced.
    pub fn invite_again(&self, id: &MemberId) -> Result<(Member, String)> {
        self.write(|conn| self.issue_invitation(conn, id))
    }

    fn issue_invitation(&self, conn: &mut Conn, id: &MemberId) -> Result<(Member, String)> {
        let (secret, until) = (vault::new_credential("")?, Time::now() + days(INVITATION_DAYS));
        let member = Member { invited_until: Some(until), ..self.load_member(conn, id)? };
        let invited = (
            members::invitation_hash.eq(vault::hash(&secret)),
            members::invited_until.eq(until),
            members::invited_by.eq(&self.member),
        );
        diesel::update(members::table.find(id)).set(invited).execute(conn)?;
        self.audit(conn, "member.invite", &member.email)?;
        Ok((member, secret))
    }

    pub fn members(&self, page: &PageRequest) -> Result<Page<Member>> {
        newest_first!(self, page, members::table.into_boxed(), members, Member, MemberId)
    }

    pub fn set_role(&self, id: &MemberId, role: Role) -> Result<Member> {
        self.write(|conn| {
            let member = self.load_member(conn, id)?;
            if role != Role::Owner {
                self.keep_an_owner(conn, id)?;
            }
            diesel::update(members::table.find(id)).set(members::role.eq(role)).execute(conn)?;
            self.limit_what_was_made(conn, &member.email, &role.scopes())?;
            self.audit(conn, "member.set_role", &format!("{} {}", member.email, role.as_str()))?;
            Ok(Member { role, ..member })
        })
    }

    pub fn remove_member(&self, id: &MemberId) -> Result<()> {
        self.write(|conn| {
            let member = self.load_member(conn, id)?;
            self.keep_an_owner(conn, id)?;
            diesel::delete(members::table.find(id)).execute(conn)?;
            self.limit_what_was_made(conn, &member.email, &Scopes(Vec::new()))?;
            self.audit(conn, "member.remove", &member.email)
        })
    }

    pub(crate) fn load_member(&self, conn: &mut Conn, id: &MemberId) -> Result<Member> {
        let member = members::table.find(id).filter(members::org_id.eq(&self.org));
        member.select(Member::as_select()).first(conn).found("member")
    }

    fn keep_an_owner(&self, conn: &mut Conn, leaving: &MemberId) -> Result<()> {
        let owners: Vec<MemberId> = members::table
            .filter(members::org_id.eq(&self.org))
            .filter(members::role.eq(Role::Owner))
            .filter(members::joined)
            .select(members::id)
            .load(conn)?;
        if owners == std::slice::from_ref(leaving) {
            let detail = "this is the only owner who can sign in; make another first".to_owned();
            return Err(Error::Conflict { code: "last_owner", detail });
        }
        Ok(())
    }
}
