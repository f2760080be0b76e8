---@class fixwright.Options
---@field server? string The program to run. Default: `fixwright` on PATH, else the one built in this checkout.
---@field reports? string[] Paths or globs to read instead of the reports that the server finds.
---@field trusted? boolean Run every repository's commands without asking.
---@field progress? boolean Show the progress of a fix in the message area.
---@field commit? boolean With `false`, fixes only edit the files.
---@field hide? string[] Tools whose findings get no diagnostics, because another server shows them.

local M = {}

local types = {
  server = 'string',
  reports = 'table',
  trusted = 'boolean',
  progress = 'boolean',
  commit = 'boolean',
  hide = 'table',
}
local defaults = { reports = {}, trusted = false, progress = true, commit = true, hide = {} }

---@type fixwright.Options
M.options = defaults

---@param options fixwright.Options
---@return boolean changed
function M.set(options)
  for name, value in pairs(options) do
    vim.validate(name, value, types[name] or error(('fixwright has no option %q'):format(name), 0))
  end
  local previous = M.options
  M.options = vim.tbl_extend('force', defaults, options)
  return not vim.deep_equal(previous, M.options)
end

-- Plugin managers load this file through a symbolic link at the repository root, so the link is resolved first.
local this_file = assert(vim.uv.fs_realpath(debug.getinfo(1, 'S').source:sub(2)))
M.checkout = vim.fs.normalize(vim.fs.dirname(this_file) .. '/../../../..')
local built_server = M.checkout .. '/build/bin/fixwright'

---@return string? path
---@return string? problem Why there is no path.
function M.server_path()
  local chosen = M.options.server
  for _, candidate in ipairs(chosen and { vim.fs.normalize(chosen) } or { 'fixwright', built_server }) do
    if vim.fn.executable(candidate) == 1 then
      return vim.fn.exepath(candidate)
    end
  end
  if chosen then
    return nil, ('the server %s is not a program that can be run'):format(chosen)
  end
  return nil, ('the server is neither on PATH nor at %s'):format(built_server)
end

return M
