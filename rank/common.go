package rank

import (
	"strings"
	"sync"

	"github.com/skillcue/skillcue/internal/terms"
)

// commonStems are those of English words that fit a request on any subject. A library has too
// few descriptions to show that, so a word such as "detailed" would count as a rare one.
var commonStems = sync.OnceValue(func() map[string]bool {
	stems := map[string]bool{}
	for word := range strings.FieldsSeq(`
		access add allow analyze ask assist based check come consider create discover enable ensure explain explore
		find follow generate go improve include interested keep look obtain offer put receive recommend regarding
		relate request require retrieve say search see seek share show start suggest support take think try
		understand wonder work
		able accurate additional available best better certain comprehensive current detailed different easy effective
		first good great high important large last latest long many much multiple new next particular personal popular
		possible potential quick real recent relevant reliable right several simple specific sure top various
		well whether
		across along already always anything around even ever every really something still within without
		advice content data day example feature idea information insight kind list lot name number one option overview
		part people purpose quality question range result service thing time tip today tool two type user way year`) {
		stems[terms.Stem(word)] = true
	}
	return stems
})
