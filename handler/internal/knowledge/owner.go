package knowledge

import "strings"

// Scope says whose library an article is in.
type Scope string

// ScopeUser is a person's own library.
const ScopeUser Scope = "user"

// Owner names a library. Its fields are private so that every Owner is safe to use as a blob prefix.
type Owner struct {
	tenant, user string
}

// ParseOwner reads "{tid}/{oid}". An object id alone is not unique across tenants.
func ParseOwner(text string) (Owner, error) {
	tenant, user, _ := strings.Cut(strings.ToLower(text), "/")
	if !IsGUID(tenant) || !IsGUID(user) {
		return Owner{}, Errorf(InvalidRequest, "%s is not an owner. Write {tenant id}/{object id}, both GUIDs.", Quote(text))
	}
	return Owner{tenant, user}, nil
}

// Scope says which kind of library this is.
func (o Owner) Scope() Scope { return ScopeUser }

func (o Owner) String() string { return o.tenant + "/" + o.user }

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
