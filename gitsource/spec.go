package gitsource

import (
	"errors"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/skillcue/skillcue/internal/lazy"
	"github.com/skillcue/skillcue/internal/text"
)

var (
	objectID  = lazy.Regexp(`^(?:[0-9a-fA-F]{40}|[0-9a-fA-F]{64})$`)
	helperURL = lazy.Regexp(`^[A-Za-z0-9+.-]*::`)
	scpURL    = lazy.Regexp(`^(?:\w[\w.+@-]*@)?(?:\w[\w.-]*|\[[0-9a-fA-F:.]+\]):[^-@][^@]*$`)
	userInfo  = lazy.Regexp(`://[^/\s]*@`)
	// badRef finds what git would read as an option, a refspec, a pattern or a revision expression.
	badRef = lazy.Regexp(`^[-+/]|[ ~^:?*\[\\]|\.\.|@\{`)

	errTransport = errors.New("the URL must be https://, http://, ssh://, git://, file://, " +
		"[user@]host:path or a local path")
	errURL = errors.New("the URL is malformed; percent-encode any @, /, ?, # or % in a user name or password")
)

// A source is a checked spec.
type source struct {
	url     string   // for git alone: it may hold credentials
	public  string   // url without credentials, for messages and the cache's name
	secrets []string // the credentials, in each form that git may print
	ref     string
}

// parseSpec never quotes spec in an error: where the credentials lie in a
// malformed URL cannot be known.
func parseSpec(spec string) (source, error) {
	src := source{url: strings.TrimSpace(spec), ref: "HEAD"}
	if strings.ContainsFunc(src.url, unicode.IsControl) {
		return source{}, errors.New("the URL or ref holds a control character")
	}
	if i := strings.LastIndexByte(src.url, '#'); i >= 0 {
		if ref := src.url[i+1:]; ref != "" {
			src.ref = ref
		}
		src.url = src.url[:i]
	}
	var err error
	beforeSlash, _, _ := strings.Cut(src.url, "/")
	switch {
	case src.url == "":
		err = errors.New("the URL is empty")
	case src.url[0] == '-' || helperURL().MatchString(src.url):
		err = errTransport
	case strings.Contains(src.url, "://"):
		err = src.parseURL()
	case !strings.Contains(beforeSlash, ":") || filepath.VolumeName(src.url) != "":
		src.url, err = filepath.Abs(src.url)
		src.public = src.url
	case scpURL().MatchString(src.url) && !src.cutInCredentials(src.url[strings.IndexByte(src.url, ':'):]):
		src.public = src.url
	default:
		err = errTransport
	}
	if err != nil {
		return source{}, err
	}
	if badRef().MatchString(src.ref) {
		return source{}, errors.New("the ref after # must be a branch, a tag or a full commit id")
	}
	if src.pinned() {
		src.ref = strings.ToLower(src.ref)
	}
	return src, nil
}

func (s *source) parseURL() error {
	u, err := url.Parse(s.url)
	if err != nil {
		return errURL
	}
	if !slices.Contains([]string{"https", "http", "ssh", "git", "file"}, u.Scheme) {
		return errTransport
	}
	// Git would hand a scheme in capitals to a helper program of that name.
	rest, ok := strings.CutPrefix(s.url[len(u.Scheme):], "://")
	if !ok {
		return errTransport
	}
	s.url = u.Scheme + "://" + rest
	authority, path, _ := strings.Cut(rest, "/")
	if strings.HasPrefix(u.Host, "-") || strings.HasPrefix(u.User.Username(), "-") && u.Scheme == "ssh" {
		return errors.New("the host and user cannot begin with -")
	}
	// An unescaped / or # in a password makes its parts look like a host and a path.
	isUnclear := u.Host == "" || strings.Contains(path, "@") || s.cutInCredentials(u.Path)
	if strings.ContainsAny(rest, "?#") || u.Scheme != "file" && isUnclear {
		return errURL
	}
	if u.User != nil {
		password, _ := u.User.Password()
		rawUser, rawPassword, _ := strings.Cut(authority[:strings.LastIndexByte(authority, '@')], ":")
		s.secrets = []string{rawPassword, password}
		if u.Scheme == "ssh" {
			u.User = url.User(u.User.Username()) // it chooses whose repository this is
		} else {
			s.secrets = append(s.secrets, rawUser, u.User.Username()) // tokens often stand here
			u.User = nil
		}
		slices.SortFunc(s.secrets, func(a, b string) int { return len(b) - len(a) })
	}
	s.public = u.String()
	return nil
}

// cutInCredentials reports whether the # seems to lie in a password, as in
// user:pass#word@host/repo. A tag such as tool@1.0 follows a repository's path.
func (s source) cutInCredentials(path string) bool {
	return strings.Contains(s.ref, "@") && !strings.Contains(path, "/") && !strings.HasSuffix(path, ".git")
}

func (s source) pinned() bool { return objectID().MatchString(s.ref) }

// String returns the spec without credentials.
func (s source) String() string {
	if s.ref == "HEAD" {
		return text.Printable(s.public)
	}
	return text.Printable(s.public + "#" + s.ref)
}

// redact makes a message of git's fit to show.
func (s source) redact(message string) string {
	message = userInfo().ReplaceAllString(message, "://")
	for _, secret := range s.secrets {
		// Anything shorter is found inside ordinary words, and masking those would give it away.
		if len(secret) >= 4 {
			message = strings.ReplaceAll(message, secret, "***")
		}
	}
	return text.HeadRunes(text.Printable(message), 1000)
}
