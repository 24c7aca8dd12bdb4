.PHONY: build demo generate test lint bench

build:
	go build -o bin/ ./cmd/...

generate:
	go generate ./examples/...

demo: generate
	go run ./examples/revenue
	@echo
	@echo "The release gate:"
	go test -v ./generated/revenue

test:
	go test ./...

lint:
	go vet ./...
	golangci-lint run ./...

bench:
	go test -run '^$$' -bench . ./...
