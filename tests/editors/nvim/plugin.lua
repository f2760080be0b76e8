-- Starts the plugin in the ways that scenarios begin with.
local project = require('project')
local user = require('user')

local M = {}

---Loads the plugin from the repository root, as a plugin manager does.
function M.install(options)
  vim.opt.runtimepath:prepend(project.checkout)
  require('fixwright').setup(vim.tbl_extend('force', { server = vim.env.FIXWRIGHT, trusted = true }, options or {}))
  vim.cmd.runtime('plugin/fixwright.lua')
end

function M.scan_notes()
  M.install()
  vim.cmd.edit('notes.txt')
  vim.cmd('Fixwright scan')
  user.wait_for_message('Open findings')
end

function M.watch_notes()
  project.write('fixwright.toml', '[[source]]\nname = "words"\ncommand = "python3 lint.py"\nwatch = true\n')
  project.git('commit', '--quiet', '--all', '--message', 'chore: scan on save')
  M.install()
  vim.cmd.edit('notes.txt')
  user.wait_for_count(16)
end

return M
