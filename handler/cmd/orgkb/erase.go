package main

import (
	"context"
	"fmt"
)

func erase(ctx context.Context, args []string) error {
	operator, err := openOwnersLibrary(ctx, args)
	if err != nil {
		return err
	}
	erased, err := operator.Erase(ctx)
	if err == nil {
		fmt.Println("Articles erased, with their history:", len(erased))
	}
	return err
}
