package s3_test

import (
	"context"
	"fmt"
	"log"

	"github.com/dcgen/dcgen/runtime/gate/baseline"
	"github.com/dcgen/dcgen/runtime/gate/baseline/s3"
)

func ExampleOpen() {
	ctx := context.Background()
	store, err := s3.Open(ctx, baseline.Cloud{Bucket: "acme-ci", Prefix: "dcgen/baselines"})
	if err != nil {
		log.Fatal(err)
	}
	life, err := store.Approve(ctx, "refund", baseline.Approval{By: "ann"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(life.State, life.Version)
}
