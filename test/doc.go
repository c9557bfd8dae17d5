// Package test holds the tests that go through skillcue.Open or read the whole repository.
// A test of one package lies beside that package.
package test
