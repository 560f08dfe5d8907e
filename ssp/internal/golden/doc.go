// Package golden decides what becomes of each golden image. Nothing here does I/O.
//
// An image is a DataSource, the cron that keeps it up to date, and the cron's imports. Nothing is remembered
// between passes: each state is read off the objects, so a crash at any point repeats only a step.
//
//	               a template is added, and no PVC of the user's provides the image
//	+-----------+ ----------------------------------------------------------------> +------------+
//	| SSP keeps |                                                                   | A cron and |
//	| the       | <---------------------------------------------------------------- | CDI keep   |
//	| DataSource|  the template is removed: delete the cron, keep or retire the     | it         |
//	+-----------+  imports, and take the DataSource back once they are gone         +------------+
//	                                                                                   |      ^
//	               the template is edited, and a cron cannot be                        v      |
//	               +-------------------------------------------------------------------------------+
//	               | Replace: dry-run the successor, relabel the imports for it, delete the old    |
//	               | cron. If CDI would undo those labels, a placeholder holds the image meanwhile |
//	               +-------------------------------------------------------------------------------+
//
// A broken or held template freezes its image in whatever state it is. A teardown that is no uninstall deletes the cron
// and keeps the imports. moves.go has the steps by which an image changes its DataSource, and retirement.go the life of an import.
package golden
