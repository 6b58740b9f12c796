// Command emptyecho is the least that an Echo handler can be: the baseline for start-up time.
package main

import (
	"fmt"
	"log"
	"net"
	"net/http"

	"github.com/labstack/echo/v4"
)

func main() {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}
	e := echo.New()
	e.GET("/api/health", func(c echo.Context) error { return c.NoContent(http.StatusOK) })
	fmt.Printf("{\"address\": \"http://%s\"}\n", listener.Addr())
	log.Fatal(http.Serve(listener, e))
}
