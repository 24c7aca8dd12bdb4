package auth

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
)

// Key is what is kept of an API key. The key itself is not.
type Key struct {
	// Hash is the key's SHA-256 in hex.
	Hash        string `json:"-"`
	UserID      string `json:"user_id"`
	Description string `json:"description"`
	// CreatedAt is in ISO 8601.
	CreatedAt string    `json:"created_at"`
	Active    bool      `json:"active"`
	ExpiresAt time.Time `json:"expires_at,omitzero"`
}

// Expired reports whether the key's time is up.
func (k Key) Expired() bool { return !k.ExpiresAt.IsZero() && !time.Now().Before(k.ExpiresAt) }

// ID is enough of the hash to name the key.
func (k Key) ID() string { return k.Hash[:min(len(k.Hash), idLength)] }

const idLength = 12

// ErrInvalidKey is wrapped by the refusal of a key that is unknown, revoked, expired or without its user.
var ErrInvalidKey = errors.New("the API key is not valid")

func hash(secret string) string {
	sum := sha256.Sum256([]byte(secret))
	return hex.EncodeToString(sum[:])
}

// CreateKey returns a new key for a user, which cannot be shown again. With a zero lifetime it never expires.
func (s *Store) CreateKey(ctx context.Context, userID, description string, lifetime time.Duration) (secret string, key Key, err error) {
	if lifetime < 0 {
		return "", key, errors.New("a key's lifetime cannot be negative")
	}
	// One that starts with a dash would be taken for a flag.
	for secret == "" || secret[0] == '-' {
		random := make([]byte, 32)
		_, _ = rand.Read(random) // it never fails
		secret = base64.RawURLEncoding.EncodeToString(random)
	}
	now := time.Now().UTC()
	key = Key{Hash: hash(secret), UserID: userID, Description: description, CreatedAt: now.Format("2006-01-02T15:04:05.000000-07:00"), Active: true}
	if lifetime > 0 {
		key.ExpiresAt = now.Add(lifetime)
	}
	err = s.change(ctx, func(st *state) error {
		_, err := st.user(userID)
		st.keys[key.Hash] = key
		return err
	})
	if err != nil {
		return "", Key{}, err
	}
	return secret, key, nil
}

// Keys lists every key, revoked ones too, oldest first.
func (s *Store) Keys() ([]Key, error) {
	st, err := s.current()
	if err != nil {
		return nil, err
	}
	return slices.SortedFunc(maps.Values(st.keys), func(a, b Key) int {
		return cmp.Or(cmp.Compare(a.CreatedAt, b.CreatedAt), cmp.Compare(a.Hash, b.Hash))
	}), nil
}

// Key finds a key by itself, or by the start of its hash.
func (s *Store) Key(keyOrID string) (Key, error) {
	st, err := s.current()
	if err != nil {
		return Key{}, err
	}
	return st.key(keyOrID)
}

func (st *state) key(keyOrID string) (found Key, err error) {
	matches, whole := 0, hash(keyOrID)
	for _, key := range st.keys {
		if key.Hash == whole || len(keyOrID) >= idLength && strings.HasPrefix(key.Hash, keyOrID) {
			matches, found = matches+1, key
		}
	}
	if matches != 1 {
		return Key{}, fmt.Errorf("%d keys match; give the key itself, or at least %d digits of its id", matches, idLength)
	}
	return found, nil
}

// RevokeKey revokes the key that Key would find.
func (s *Store) RevokeKey(ctx context.Context, keyOrID string) (revoked Key, err error) {
	err = s.change(ctx, func(st *state) error {
		if revoked, err = st.key(keyOrID); err != nil {
			return err
		}
		revoked.Active = false
		st.keys[revoked.Hash] = revoked
		return nil
	})
	return revoked, err
}

func (st *state) revokeAll(userID string) {
	for _, key := range st.keys {
		if key.UserID == userID {
			key.Active = false
			st.keys[key.Hash] = key
		}
	}
}

// Authenticate returns the user of a key. It sees a change to the files at once.
func (s *Store) Authenticate(secret string) (User, error) {
	st, err := s.current()
	if err != nil {
		return User{}, err
	}
	var found Key
	wanted := []byte(hash(secret))
	for stored, key := range st.keys {
		if subtle.ConstantTimeCompare([]byte(stored), wanted) == 1 {
			found = key
		}
	}
	user, exists := st.users[found.UserID]
	switch {
	case found.Hash == "":
		return User{}, ErrInvalidKey
	case !found.Active || !exists:
		return User{}, fmt.Errorf("%w: it was revoked", ErrInvalidKey)
	case found.Expired():
		return User{}, fmt.Errorf("%w: it has expired", ErrInvalidKey)
	}
	return user, nil
}
