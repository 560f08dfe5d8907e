// Package bench measures what the operators cost, on the sandbox. Run it with 'make bench', on an idle Linux machine.
package bench
