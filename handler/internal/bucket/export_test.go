package bucket

import "context"

func (a *Azure) DeleteContainer() error {
	_, err := a.container.Delete(context.Background(), nil)
	return err
}
