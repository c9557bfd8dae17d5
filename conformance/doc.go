// Package conformance holds skillcue's conformance cases, and runs them against any
// implementation of the line protocol: a Go function, or a program in any language.
//
// [AgentSkills] is the suite for any client of the Agent Skills standard, [Cases]
// returns the cases of skillcue's profiles, and [ReadCases] reads further files. A
// [Runner] plays each case in a new temporary folder, and its [Report] tells a wrong
// answer from a crash, a hang and a fault in the case itself.
//
// The runner is not a sandbox. It writes only within the case's folder, but a case
// can ask the implementation to read any file or to run a skill's inline commands.
// README.md in this folder describes the case format.
package conformance
