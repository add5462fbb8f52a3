package acctest

import (
	"os"
	"path/filepath"
	"testing"
)

// CatalogModule is the module's directory, seen from a package's tests.
const CatalogModule = "../../examples/catalog"

// Catalog is a working directory that calls the catalog module on its directory "catalog".
type Catalog struct{ *CLI }

// NewCatalog starts with no catalog file.
func NewCatalog(t testing.TB, n *Node) Catalog {
	t.Helper()
	Needs(t, Functions)
	c := NewCLI(t, n).Configure(`module "catalog" {
		source    = "./module"
		directory = "catalog"
	}`)
	n.Check(os.CopyFS(filepath.Join(c.Dir, "module"), os.DirFS(CatalogModule)))
	c.Run("get").OK()
	return Catalog{c}
}

// WriteCatalog puts a file into the catalog.
func (c Catalog) WriteCatalog(name, text string) {
	c.t.Helper()
	name = filepath.Join("catalog", name)
	if err := os.MkdirAll(filepath.Join(c.Dir, filepath.Dir(name)), 0o700); err != nil {
		c.t.Fatal(err)
	}
	c.Write(name, text)
}
