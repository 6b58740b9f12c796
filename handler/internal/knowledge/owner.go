package knowledge

import "strings"

// Scope says whose library an article is in.
type Scope string

// The scopes: a person's own library, and the one that a tenant shares.
const (
	ScopeUser Scope = "user"
	ScopeOrg  Scope = "org"
)

// Owner names a library. Its fields are private so that every Owner is safe to use as a blob prefix.
type Owner struct {
	tenant string
	// holder is an object id, or "org".
	holder string
}

// ParseOwner reads "{tid}/{oid}" or "{tid}/org". An object id alone is not unique across tenants.
func ParseOwner(text string) (Owner, error) {
	tenant, holder, _ := strings.Cut(strings.ToLower(text), "/")
	if !IsGUID(tenant) || !IsGUID(holder) && holder != string(ScopeOrg) {
		return Owner{}, Errorf(InvalidRequest, "%s is not an owner. Write {tenant id}/{object id}, both GUIDs, or {tenant id}/org.", Quote(text))
	}
	return Owner{tenant, holder}, nil
}

// Organization returns the library of the owner's tenant.
func (o Owner) Organization() Owner { return Owner{o.tenant, string(ScopeOrg)} }

// Scope says which kind of library this is.
func (o Owner) Scope() Scope {
	if o == o.Organization() {
		return ScopeOrg
	}
	return ScopeUser
}

func (o Owner) String() string { return o.tenant + "/" + o.holder }

// IsGUID reports whether text is a GUID in the 8-4-4-4-12 form, in either letter case.
func IsGUID(text string) bool {
	if len(text) != 36 {
		return false
	}
	for i, c := range []byte(text) {
		if i == 8 || i == 13 || i == 18 || i == 23 {
			if c != '-' {
				return false
			}
		} else if strings.IndexByte("0123456789abcdefABCDEF", c) < 0 {
			return false
		}
	}
	return true
}
