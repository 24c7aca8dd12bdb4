package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// acmeFirstQuarter repeats the seed's arithmetic without a database, in cents by region.
func acmeFirstQuarter() map[string]int {
	regions := [10]string{"Americas", "Americas", "Americas", "Americas", "Americas", "EMEA", "EMEA", "EMEA", "APAC", "APAC"}
	cents := map[string]int{}
	for i := 1; i <= 12000; i++ {
		customer, day, completed := i*7%600+1, i*131%365, i%17 != 0 && i%23 != 0
		if customer%3 == 0 && day < 90 && completed {
			cents[regions[customer%10]] += 1500 + i*i*7919%48611
		}
	}
	return cents
}

func TestAModelNeedsBothItsNameAndItsKey(t *testing.T) {
	const answer = "This is the fake model."
	model := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `{"choices": [{"message": {"content": %q}}]}`, answer)
	}))
	defer model.Close()
	t.Setenv("REVENUE_MODEL_URL", model.URL)
	for _, c := range []struct{ name, key, want string }{
		{"openai:fake", "a-test-key", answer},
		{"", "a-test-key", "The agent is scripted"},
		{"openai:fake", "", "The agent is scripted"},
	} {
		t.Setenv("REVENUE_MODEL", c.name)
		t.Setenv("OPENAI_API_KEY", c.key)
		var output strings.Builder
		require.NoError(t, run(t.Context(), &output))
		assert.Contains(t, output.String(), c.want)
	}
}

func TestDemo(t *testing.T) {
	t.Setenv("REVENUE_MODEL", "")
	var output strings.Builder
	require.NoError(t, run(t.Context(), &output))
	for region, cents := range acmeFirstQuarter() {
		assert.Contains(t, output.String(), message.NewPrinter(language.English).Sprintf("- %s: $%d.%02d\n", region, cents/100, cents%100))
	}
	assert.Contains(t, output.String(), "add `orders.tenant_id = 'acme'`")
}
