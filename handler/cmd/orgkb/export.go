package main

import (
	"context"
	"fmt"
	"os"

	"orgkb/handler/internal/api"
)

func export(ctx context.Context, args []string) error {
	operator, err := openOwnersLibrary(ctx, args)
	if err != nil {
		return err
	}
	library, err := operator.Export(ctx)
	if err != nil {
		return err
	}
	if err := api.WriteExport(os.Stdout, library); err != nil {
		return err
	}
	if len(library.Damaged) > 0 {
		return fmt.Errorf("the export lacks the damaged articles %v; run `orgkb verify`", library.Damaged)
	}
	return nil
}
